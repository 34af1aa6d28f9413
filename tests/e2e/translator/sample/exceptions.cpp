// Throwing through our frames and the library's, with values that must survive the unwinding.
#include <cstdio>
#include <exception>
#include <mutex>
#include <stdexcept>
#include <vector>

struct Noisy {
    int id;
    ~Noisy() { std::printf("destroyed %d\n", id); }
};

struct Result {
    int values[5];
};

static volatile int zero;

// Returns through memory, so the callee would have popped a word.
__attribute__((noinline)) static Result fail(int how) {
    Noisy noisy{how};
    switch (how) {
    case 0: throw 7;
    case 1: throw std::runtime_error("runtime");
    case 2: return {{std::vector<int>(2).at(how)}};
    case 3: throw 2.5;
    case 4: throw "text";
    default: return {{how}};
    }
}

__attribute__((noinline)) static int promises_int(int how) throw(int, std::exception) {
    char scratch[zero + 40];
    std::snprintf(scratch, sizeof scratch, "%d", how);
    return fail(scratch[0] - '0').values[0];
}

__attribute__((noinline)) static int catches(int how) {
    int a = how * 3 + zero, b = how * 5 + zero, c = how * 7 + zero, d = how * 11 + zero, e = how * 13 + zero;
    double f = how / 3.0 + zero;
    try {
        Noisy outer{100};
        try {
            a += promises_int(how);
        } catch (const std::out_of_range &) {
            b++;
            throw;
        }
    } catch (int number) {
        c += number;
    } catch (const std::runtime_error &error) {
        std::puts(error.what());
    } catch (...) {
        d++;
    }
    return a + b * c - d * e + int(f * 100);
}

int main() {
    std::set_unexpected([] { throw -1; });
    for (int how = 0; how < 6; how++)
        std::printf("%d\n", catches(how + zero));
    // This one goes through thread-local variables of the library.
    std::once_flag once;
    std::call_once(once, [] { std::puts("once"); });
}
