// What C++ needs of its library. It prints the same natively.
#include <algorithm>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <typeinfo>
#include <vector>

struct Noisy {
    std::string name;
    explicit Noisy(const std::string &given) : name(given) { std::cout << "made " << name << '\n'; }
    ~Noisy() { std::cout << "ended " << name << '\n'; }
};

struct Shape {
    virtual ~Shape() {}
};
struct Square : virtual Shape {};

static Noisy first("before main");
static volatile int inputs[] = {3, 5, 7, 11, 13};

// These frames have a frame pointer or none, a realigned stack, and registers of their callers to save.
__attribute__((noinline)) static int descend(int depth) {
    Noisy level("level " + std::to_string(depth));
    if (!depth)
        throw std::out_of_range("too deep");
    return descend(depth - 1) + 1;
}

__attribute__((noinline)) static int realigned(int size) {
    alignas(64) volatile char fixed[64] = {2};
    volatile char *grown = static_cast<char *>(__builtin_alloca(size));
    grown[0] = fixed[0];
    try {
        return descend(grown[0]);
    } catch (const std::bad_cast &) {
        return -1;
    } catch (...) {
        std::cout << "passing it on with " << int(fixed[0] + grown[0]) << '\n';
        throw;
    }
}

__attribute__((noinline)) static void keep_registers() {
    int a = inputs[0], b = inputs[1], c = inputs[2], d = inputs[3], e = inputs[4];
    try {
        realigned(a);
    } catch (const std::logic_error &error) {
        std::cout << error.what() << ' ' << a << ' ' << b << ' ' << c << ' ' << d << ' ' << e << '\n';
    }
}

int main() {
    keep_registers();
    int numbers[] = {2, 1};
    try {
        std::qsort(numbers, 2, sizeof(int), [](const void *, const void *) -> int { throw 42; });
    } catch (int thrown) {
        std::cout << "through C: " << thrown << '\n';
    }

    std::unique_ptr<Shape> square(new Square), plain(new Shape);
    Shape &shape = *square;
    std::cout << typeid(shape).name() << ' ' << !!dynamic_cast<Square *>(&shape) << '\n';
    try {
        (void)dynamic_cast<Square &>(*plain);
    } catch (const std::bad_cast &) {
        std::cout << "not a square\n";
    }

    std::istringstream text("pear 2.5 apple 0.125 pear 1");
    std::map<std::string, std::vector<double>> prices;
    std::string word;
    for (double price; text >> word >> price;)
        prices[word].push_back(price);
    for (auto &entry : prices) {
        std::sort(entry.second.begin(), entry.second.end());
        std::cout << std::setw(6) << entry.first << ' ' << std::fixed << entry.second.front() << std::endl;
    }
}
