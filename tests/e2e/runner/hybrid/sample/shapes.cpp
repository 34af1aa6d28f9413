// Whatever could go wrong when a C++ program is taken from two objects. It needs no headers, to compile quickly.
#define APART __attribute__((noinline))

extern "C" {
int printf(const char *, ...), labels(void), hooks(void), span(void);
extern int starts;
}

namespace {
int unwound, ends;

struct Problem {
    int code;
};

struct Guard {
    APART ~Guard() { unwound++; }
};

struct Lifetime {
    APART Lifetime() { starts++; }
    APART ~Lifetime() { printf(" ends %d\n", ++ends); }
} lifetime;
} // namespace

struct Shape {
    virtual int area() const = 0;
    APART virtual ~Shape() {}
};

template <int Side> struct Square : Shape {
    APART int area() const override { return Side * Side; }
};

APART inline int next_number() {
    static int number = starts;
    return ++number;
}

APART static void raise_problem(int code) {
    Guard guard;
    throw Problem{code};
}

APART void pass_through(int code) {
    Guard guard;
    raise_problem(code + next_number());
}

APART int catch_problem() {
    try {
        pass_through(next_number());
    } catch (const Problem &problem) {
        return problem.code;
    }
    return 0;
}

int main() {
    Shape *volatile shapes[] = {new Square<2>, new Square<7>};
    int area = shapes[0]->area() + shapes[1]->area() + (dynamic_cast<Square<7> *>(shapes[1]) ? 4 : 0);
    int caught = catch_problem();
    printf("starts %d area %d caught %d unwound %d labels %d hooks %d span %d", starts, area, caught, unwound,
           labels(), hooks(), span());
}
