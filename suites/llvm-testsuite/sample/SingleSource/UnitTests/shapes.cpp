// Virtual calls and a template.
#include <cstdio>

struct Shape {
    virtual int area() const = 0;
};

template <int Side> struct Square : Shape {
    int area() const {
        return Side * Side;
    }
};

int main() {
    Square<3> small;
    Square<12> large;
    const Shape *volatile shapes[] = {&small, &large};
    for (int i = 0; i < 2; i++)
        std::printf("%d\n", shapes[i]->area());
}
