// Each vector intrinsic on edge values and random ones. It prints a hash of the results of each.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef __SSE2__
#include <x86intrin.h>
#else
#include <arm_acle.h>
#include <arm_neon.h>
#endif

enum { ROUNDS = 150 };

static uint8_t input[3][64], stored[80];
static uint32_t hash, seed;

static uint32_t draw(void) { return (seed = seed * 1664525 + 1013904223) >> 8; }

// Floats that are added are small, since it is open which of two NaNs comes through.
__attribute__((noinline)) static void refill(int floats) {
    static const uint8_t edges[] = {0, 0, 0xff, 0xff, 0x80, 0x7f, 1, 7, 8, 16, 33, 64, 0xf8, 0xf0, 0xe0, 0xc0};
    uint32_t kind = draw() % 4;
    for (uint8_t *next = (uint8_t *)input; next < (uint8_t *)input + sizeof input; next += 8) {
        float singles[] = {(int)(draw() % 19 - 9) / 3.f, (int)(draw() % 19 - 9) * 1e7f};
        double real = (int)(draw() % 19 - 9) / 6.;
        for (int i = 0; i < 8; i++)
            next[i] = kind == 0 ? draw() : kind == 1 ? (i == 0) * (draw() % 40) : edges[draw() % (kind * 5 + 1)];
        if (floats)
            memcpy(next, floats == 4 ? (void *)singles : &real, 8);
    }
}

__attribute__((noinline)) static void mix(const void *bytes, size_t size) {
    while (size--)
        hash = (hash ^ ((const uint8_t *)bytes)[size]) * 16777619;
}

__attribute__((noinline)) static void check(const char *name, int floats, void (*once)(void)) {
    for (int round = 0; round < ROUNDS; round++) {
        refill(floats);
        once();
    }
    printf("%s %x\n", name, hash);
    hash = 0;
}

#define NAMED(number, floats, Type, Other, call)                                                             \
    static void once##number(void) {                                                                         \
        Type a;                                                                                              \
        Other b, c;                                                                                          \
        memcpy(&a, input[0], sizeof a), memcpy(&b, input[1], sizeof b), memcpy(&c, input[2], sizeof c);      \
        __auto_type result = call;                                                                           \
        mix(&result, sizeof result);                                                                         \
    }                                                                                                        \
    __attribute__((constructor)) static void check##number(void) { check(#call, floats, once##number); }
#define NUMBERED(...) NAMED(__VA_ARGS__)
#define CHECK(Type, call) NUMBERED(__COUNTER__, 0, Type, Type, call)
#define MIXED(Type, Other, call) NUMBERED(__COUNTER__, 0, Type, Other, call)
#define FINITE(Type, call) NUMBERED(__COUNTER__, sizeof a_lane_of(Type), Type, Type, call)
#define a_lane_of(Type) ((Type){0}[0])
#define STORE(Type, call) CHECK(Type, (call, mix(stored, sizeof stored), 0))
#define AT (void *)(stored + 8)
#define FROM (void *)(input[0] + 8)

#ifdef __SSE2__
#define I(name, ...) CHECK(__m128i, _mm_##name(__VA_ARGS__))
#define S(name, ...) CHECK(__m128, _mm_##name(__VA_ARGS__))
#define D(name, ...) CHECK(__m128d, _mm_##name(__VA_ARGS__))
#define SD(name, ...) S(name##_ss, __VA_ARGS__) D(name##_sd, __VA_ARGS__)
#define PS(name, ...) S(name##_ps, __VA_ARGS__) D(name##_pd, __VA_ARGS__)
#define SUM(name, ...) FINITE(__m128, _mm_##name##_ps(__VA_ARGS__)) FINITE(__m128d, _mm_##name##_pd(__VA_ARGS__))
#define ORDER(name) SD(comi##name, a, b) SD(ucomi##name, a, b)
#define WIDTHS(name) I(name##_epi16, a, b) I(name##_epi32, a, b)
#define STRINGS(kind) I(cmpistr##kind, a, b, 0x40) I(cmpestr##kind, a, (char)c[0], b, (char)c[1], 0x14)
SD(min, a, b) SD(max, a, b) SD(cmple, a, b) SD(cmpunord, a, b) CHECK(__m128, __builtin_ia32_cmpnltps(a, b))
ORDER(eq) ORDER(neq) ORDER(lt) ORDER(le) ORDER(gt) ORDER(ge)
S(cvtss_si32, a) S(cvttss_si32, a) D(cvtsd_si32, a) D(cvttsd_si32, a) MIXED(__m128, __m128d, _mm_cvtsd_ss(a, b))
S(rcp_ps, a) S(rcp_ss, a) S(rsqrt_ps, a) S(rsqrt_ss, a)
S(cvtps_epi32, a) S(cvttps_epi32, a) D(cvtpd_epi32, a) D(cvttpd_epi32, a) D(cvtpd_ps, a)
WIDTHS(packs) WIDTHS(packus) WIDTHS(hadd) WIDTHS(hsub) WIDTHS(sign) WIDTHS(sll) WIDTHS(srl) WIDTHS(sra)
I(sll_epi64, a, b) I(srl_epi64, a, b) I(hadds_epi16, a, b) I(hsubs_epi16, a, b) I(sign_epi8, a, b)
I(madd_epi16, a, b) I(maddubs_epi16, a, b) I(sad_epu8, a, b) I(avg_epu8, a, b) I(avg_epu16, a, b)
I(mulhi_epi16, a, b) I(mulhi_epu16, a, b) I(mulhrs_epi16, a, b) I(shuffle_epi8, a, b) I(lddqu_si128, FROM)
SUM(addsub, a, b) SUM(hadd, a, b) SUM(hsub, a, b) SUM(dp, a, b, 0xb6) PS(round, a, 10) SD(round, a, b, 1)
PS(blendv, a, b, c) I(blendv_epi8, a, b, c) S(insert_ps, a, b, 0x98) I(mpsadbw_epu8, a, b, 5) I(minpos_epu16, a)
I(testz_si128, a, b & c) I(testc_si128, a, b & c) I(testnzc_si128, a, b & c)
STRINGS(m) STRINGS(i) STRINGS(a) STRINGS(c) STRINGS(o) STRINGS(s) STRINGS(z)
I(crc32_u8, a[0], b[0]) I(crc32_u16, a[0], b[0]) I(crc32_u32, a[0], b[0])
CHECK(int, (_mm_pause(), _mm_lfence(), _mm_sfence(), _mm_mfence(), _mm_clflush(AT), a))
CHECK(int, (b = _mm_getcsr(), _mm_setcsr(0x1f80 | (a & 0x6000)), c = _mm_getcsr(), _mm_setcsr(b), c))
I(aesenc_si128, a, b) I(aesdeclast_si128, a, b) I(aeskeygenassist_si128, a, 3) I(clmulepi64_si128, a, b, 0x10)
CHECK(unsigned, _addcarry_u32(a & 2, b, c, &a) + 3 * a) CHECK(unsigned, _subborrow_u32(a & 2, b, c, &a) + 3 * a)
CHECK(int, (__builtin_unwind_init(), a + (__rdtsc() >> 32 <= __rdtsc() >> 32)))
#ifdef __AVX2__
#define Y(name, ...) CHECK(__m256i, _mm256_##name(__VA_ARGS__))
__attribute__((noinline)) static __m256i apart(__m256i a, __m256i b) { return a - b; }
CHECK(__m256i, apart(a, b)) SD(cmp, a, b, _CMP_GE_OQ) SD(cmp, a, b, _CMP_EQ_UQ) SD(cmp, a, b, _CMP_NLT_UQ)
Y(shuffle_epi8, a, b) Y(madd_epi16, a, b) Y(packus_epi16, a, b) Y(movemask_epi8, a) Y(srli_epi64, a, (char)b[0])
Y(srav_epi32, a, b) Y(sllv_epi64, a, b) MIXED(__m256i, __m128i, _mm256_srl_epi16(a, b)) Y(testz_si256, a, b & c)
Y(permutevar8x32_epi32, a, b) Y(maskload_epi32, FROM, a) Y(mask_i32gather_epi32, a, FROM, b & 0x700000007, c, 4)
CHECK(unsigned, _pext_u32(a, b)) CHECK(__m256i, ({ __asm__("vpsubb %1, %0, %0" : "+x"(a) : "x"(b)); a; }))
#endif
#ifdef __x86_64__
I(crc32_u64, a[0], b[0]) S(cvtss_si64, a) S(cvttss_si64, a) D(cvtsd_si64, a) D(cvttsd_si64, a)
#endif

#else
// Each takes the signed and the unsigned kind: in 64 bits of bytes, or in 128 bits of wider lanes.
#define D8(name, ...) CHECK(int8x8_t, name##_s8(__VA_ARGS__)) CHECK(uint8x8_t, name##_u8(__VA_ARGS__))
#define D32(name, ...) CHECK(int32x2_t, name##_s32(__VA_ARGS__)) CHECK(uint32x2_t, name##_u32(__VA_ARGS__))
#define Q16(name, ...) CHECK(int16x8_t, name##_s16(__VA_ARGS__)) CHECK(uint16x8_t, name##_u16(__VA_ARGS__))
#define Q64(name, ...) CHECK(int64x2_t, name##_s64(__VA_ARGS__)) CHECK(uint64x2_t, name##_u64(__VA_ARGS__))
#define BOTH(name, ...) D8(name, __VA_ARGS__) Q16(name##q, __VA_ARGS__)
#define NARROW(name, ...) Q16(name, __VA_ARGS__) Q64(name, __VA_ARGS__)
#define SHIFT(name) MIXED(uint8x8_t, int8x8_t, name##_u8(a, b)) CHECK(int16x8_t, name##q_s16(a, b))          \
    MIXED(uint64x2_t, int64x2_t, name##q_u64(a, b)) CHECK(int64x1_t, name##_s64(a, b))
#define MEMORY(n) CHECK(int, vld##n##_u8(FROM)) CHECK(int, vld##n##q_u32(FROM))                              \
    STORE(uint8x16x##n##_t, vst##n##q_u8(AT, a)) STORE(uint16x4x##n##_t, vst##n##_u16(AT, a))
BOTH(vmax, a, b) BOTH(vmin, a, b) BOTH(vqadd, a, b) BOTH(vqsub, a, b) BOTH(vhadd, a, b) BOTH(vrhadd, a, b)
BOTH(vhsub, a, b) BOTH(vabd, a, b) BOTH(vpaddl, a) D32(vpaddl, a) D8(vpadd, a, b) D8(vpmax, a, b) D32(vpmin, a, b)
D8(vmull, a, b) D32(vmull, a, b) CHECK(int8x16_t, vabsq_s8(a)) SHIFT(vshl) SHIFT(vrshl) D8(vrshr_n, a, 8) Q16(vrshrq_n, a, 8)
CHECK(int16x8_t, vqdmulhq_s16(a, b)) CHECK(int32x2_t, vqrdmulh_s32(a, b)) CHECK(int16x4_t, vqrdmulh_s16(a, a))
NARROW(vqmovn, a) CHECK(int16x8_t, vqmovun_s16(a)) MEMORY(2) MEMORY(3) MEMORY(4)
CHECK(int, vld1q_u16(FROM)) STORE(uint8x8_t, vst1_u8(AT, a))
SHIFT(vqshl) NARROW(vqrshrn_n, a, 1) D8(vsli_n, a, b, 3) Q16(vsriq_n, a, b, 5) CHECK(int16x8_t, vqshluq_n_s16(a, 2))
MIXED(uint16x8_t, uint8x16_t, vpadalq_u8(a, b)) CHECK(int16x4_t, vqdmull_s16(a, b)) CHECK(poly8x8_t, vmull_p8(a, b))
MIXED(uint8x8x3_t, uint8x8_t, vtbx3_u8(b, a, c)) FINITE(float32x4_t, vrecpsq_f32(a, b)) FINITE(float32x4_t, vcvtq_u32_f32(a))
CHECK(int, vld3_dup_u16(FROM)) CHECK(uint16x4x2_t, vld2_lane_u16(FROM, a, 2)) STORE(uint8x8x4_t, vst4_lane_u8(AT, a, 5))
#ifdef __aarch64__
CHECK(int64x1_t, vqabs_s64(a)) CHECK(uint8x16_t, vaeseq_u8(a, b)) CHECK(uint32x4_t, vsha256hq_u32(a, b, c)) CHECK(uint64_t, vmull_p64(a, b))
#define FLOATS(name, ...) FINITE(float32x4_t, name##q_f32(__VA_ARGS__)) FINITE(float64x2_t, name##q_f64(__VA_ARGS__))
#define TABLE(n, Type) MIXED(Type, uint8x16_t, vqtbl##n##q_u8(a, b)) MIXED(Type, uint8x8_t, vqtbx##n##_u8(c, a, b))
BOTH(vmaxv, a) BOTH(vminv, a) BOTH(vaddv, a) BOTH(vaddlv, a) D32(vaddlv, a) Q64(vaddvq, a) Q64(vpaddq, a, b)
FLOATS(vmax, a, b) FLOATS(vmin, a, b) FLOATS(vpmax, a, b) FLOATS(vpmin, a, b) FLOATS(vpadd, a, b)
FLOATS(vmaxv, a) FLOATS(vminv, a) FLOATS(vaddv, a) CHECK(int64_t, vqaddd_s64(a, b)) CHECK(int64_t, vrshld_s64(a, b))
NARROW(vqshrn_n, a, 3) NARROW(vqrshrn_n, a, 1) NARROW(vrshrn_n, a, 8) CHECK(int64_t, vabsd_s64(a))
CHECK(int32x4_t, vqshrun_n_s32(a, 5)) CHECK(int16x8_t, vqrshrun_n_s16(a, 8))
D8(vsli_n, a, b, 3) Q16(vsliq_n, a, b, 3) D8(vsri_n, a, b, 8) Q16(vsriq_n, a, b, 8) Q64(vsriq_n, a, b, 47)
TABLE(1, uint8x16_t) TABLE(2, uint8x16x2_t) TABLE(3, uint8x16x3_t) TABLE(4, uint8x16x4_t)
CHECK(int, vld1q_u8_x2(FROM)) CHECK(int, vld1_u16_x3(FROM)) CHECK(int, vld1q_u8_x4(FROM))
STORE(uint8x16x2_t, vst1q_u8_x2(AT, a)) STORE(uint16x4x3_t, vst1_u16_x3(AT, a)) STORE(uint8x16x4_t, vst1q_u8_x4(AT, a))
#define ANY_FLOATS(name, ...) FLOATS(name, __VA_ARGS__) CHECK(float32x2_t, name##_f32(__VA_ARGS__))
#define CONVERT(name)                                                                                        \
    FINITE(float32x4_t, name##q_s32_f32(a)) FINITE(float32x2_t, name##_u32_f32(a))                           \
    FINITE(float64x2_t, name##q_s64_f64(a)) CHECK(float64x2_t, name##q_u64_f64(a))
CONVERT(vcvt) CONVERT(vcvtn) CONVERT(vcvtm) CONVERT(vcvtp) CONVERT(vcvta)
ANY_FLOATS(vrecpe, a) ANY_FLOATS(vrsqrte, a) FLOATS(vrecps, a, b) FLOATS(vrsqrts, a, b) FLOATS(vabd, a, b)
FLOATS(vmaxnm, a, b) FLOATS(vminnm, a, b) ANY_FLOATS(vcage, a, b) ANY_FLOATS(vcalt, a, b)
CHECK(int8x8_t, vqshl_s8(a, b)) CHECK(int32x4_t, vqshlq_n_s32(a, 9)) MIXED(uint64x2_t, int64x2_t, vqshlq_u64(a, b))
CHECK(int16x8_t, vqrshlq_s16(a, b)) MIXED(uint8x16_t, int8x16_t, vqrshlq_u8(a, b))
CHECK(int8x16_t, vqabsq_s8(a)) CHECK(int16x4_t, vqneg_s16(a))
#define CHECKSUM(name) CHECK(uint64_t, name##b(a, b) + 3 * name##h(a, b) + 5 * name##w(a, b) + 7 * name##d(a, b))
CHECKSUM(__crc32) CHECKSUM(__crc32c)
static _Thread_local char nearby;
CHECK(int, (__yield(), __sevl(), __wfe(), __dmb(11), __dsb(15), __isb(15), __pld(stored),
            &nearby - (char *)__builtin_thread_pointer()))
#endif
#endif

int main(void) { return 0; }
