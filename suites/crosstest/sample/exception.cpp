// Exceptions and virtual calls that pass from one translation's code through the other's.
#include "cases.h"

namespace shapes {

struct Shape {
    virtual ~Shape() {}
    virtual u32 corners() const { return 0; }
};

template <u32 count> struct Polygon : Shape {
    u32 corners() const override { return count; }
};

} // namespace shapes

struct Guard {
    u64 &trail;
    u32 mark;
    ~Guard() { trail = trail * 31 + mark; }
};

// Its many live values make it save registers, which unwinding must restore.
static u32 raise(u32 kind, u64 &trail, u32 (*inner)(u32, u64 &)) {
    Guard guard{trail, kind + 1};
    volatile u8 room[700];
    room[kind] = 1;
    u64 kept = trail * 3 + kind;
    f64 real = kind * 0.5;
    if (inner)
        kind += inner(kind, trail);
    trail += kept + (u32)real;
    switch (kind % 5) {
    case 0: throw kind;
    case 1: throw shapes::Polygon<4>();
    case 2: throw 2.5;
    case 3: throw "text";
    }
    return kind;
}

static u32 filter(u32 kind, u64 &trail) {
    Guard guard{trail, 99};
    try {
        return raise(kind / 5, trail, nullptr);
    } catch (f64) {
        return 1;
    } catch (const shapes::Shape &) {
        trail++;
        throw;
    }
}

static const struct Callees {
    decltype(raise) *outer;
    decltype(filter) *inner;
} table = {raise, filter};

static vu64 attempt(const Callees *callees, u32 kind, u64 value, bool inner_is_own) {
    u64 trail = 0, kept = value * 7 + kind;
    f64 real = (u32)value * 0.25;
    u32 caught;
    try {
        caught = callees->outer(kind, trail, inner_is_own ? filter : callees->inner);
    } catch (u32 number) {
        caught = 100 + number;
    } catch (const shapes::Shape &shape) {
        caught = 200 + shape.corners();
    } catch (...) {
        caught = 300;
    }
    return vu64{trail ^ kept, caught + (u64)(u32)real};
}

#define CASES(X) \
    X(through_callees, "n", u32, vu64, attempt((const Callees *)callees, a, 0x123456789, false)) \
    X(through_both, "n", u32, vu64, attempt((const Callees *)callees, a, ~0ull, true))

SUBJECT(&table)
