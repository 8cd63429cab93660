// The part of kernels.c for processors with AVX-512 VNNI and BF16.
enum { LANES = 16, VECTORS = 4, PANEL = LANES * VECTORS, CACHED_BYTES = 400000, HAS_OFFSETS = 1 };

typedef __m512 floats;
#define ALL _mm512_set1_ps
#define larger _mm512_max_ps
#define largest_of _mm512_reduce_max_ps
#define sum_of _mm512_reduce_add_ps
#define reciprocal _mm512_rcp14_ps
#define times_two_to _mm512_scalef_ps

INLINE floats nearest(floats x) { return _mm512_roundscale_ps(x, 0); }
INLINE floats where_positive(floats x, floats then, floats otherwise) {
    return _mm512_mask_blend_ps(_mm512_cmp_ps_mask(x, ALL(0), _CMP_GT_OQ), otherwise, then);
}

INLINE __m512i widened(const half *from) {
    return _mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)from));
}
INLINE floats load(const half *from) { return (floats)_mm512_slli_epi32(widened(from), 16); }
INLINE void store(half *to, floats values) {
    _mm256_storeu_si256((__m256i *)to, (__m256i)_mm512_cvtneps_pbh(values));
}

// Products take GROUP neighbours along the summed axis at a time, as the BF16 instruction does.
typedef word unit;
enum { GROUP = 2, ONES = 0x3f803f80 };

INLINE word unit_at(const half *from) { return *(const word *)from; }

// Interleaves each two rows. An odd last row is paired with zeros.
static void pack_rows(const half *from, count stride, count rows, count width, unit *to, count to_stride) {
    STEP(row, rows, 2) STEP(at, width, LANES) {
        const half *first = from + row * stride + at;
        __m512i second = row + 1 < rows ? (__m512i)load(first + stride) : _mm512_setzero_si512();
        _mm512_storeu_si512(to + row / 2 * to_stride + at, widened(first) | second);
    }
}

// Adds the products of each row's unit number `at` with the units of `right`.
INLINE void add_products(floats sums[ROWS][VECTORS], int vectors, const unit *rows[ROWS], count at, const unit *right) {
    __m512bh columns[VECTORS];
    UNROLLED(v, vectors) columns[v] = (__m512bh)_mm512_loadu_si512(right + v * LANES);
    UNROLLED(r, ROWS) {
        __m512bh factor = (__m512bh)_mm512_set1_epi32(rows[r][at]);
        UNROLLED(v, vectors) sums[r][v] = _mm512_dpbf16_ps(sums[r][v], factor, columns[v]);
    }
}

// Rounds a smoothed row to bytes, as row `r` of a tile, so that a value is `lowest + step * byte`.
static void round_row(const half *row, const float *smoothing, count width, uint8_t *tile, count r, float *lowest, float *step) {
    floats low = ALL(0), high = ALL(0);
    STEP(at, width, LANES) {
        floats values = load(row + at) * _mm512_loadu_ps(smoothing + at);
        low = _mm512_min_ps(low, values), high = larger(high, values);
    }
    float least_value = _mm512_reduce_min_ps(low);
    float size = fmaxf((largest_of(high) - least_value) / 255, 1e-30f), inverse = 1 / size;
    STEP(at, width, LANES) {
        floats levels = (load(row + at) * _mm512_loadu_ps(smoothing + at) - least_value) * inverse;
        _mm_storeu_si128((__m128i *)(tile + r * width + at), _mm512_cvtusepi32_epi8(_mm512_cvtps_epi32(levels)));
    }
    *lowest = least_value, *step = size;
}

// Multiplies a tile of bytes by the panel of `matrix` at `column`, for the `turn`th time.
// `sums` has each column's sum, which the caller multiplies by `lowest`.
INLINE void integer_tile(floats out[ROWS][VECTORS], const uint8_t *bytes, count inputs, const int8_t *matrix,
                         const void *sums, count column, count turn) {
    const int8_t *panel = matrix + column * inputs;
    // Each turn fetches a share of the next panel.
    const int8_t *ahead = panel + PANEL * inputs + least(turn, 15) * 4 * inputs;
    __m512i whole[ROWS][VECTORS];
    UNROLLED(r, ROWS) UNROLLED(v, VECTORS) whole[r][v] = _mm512_setzero_si512();
    STEP(k, inputs, 4) {
        __m512i columns[VECTORS];
        __builtin_prefetch(ahead + 4 * k, 0, 2);
        UNROLLED(v, VECTORS) columns[v] = _mm512_loadu_si512(panel + (k * 4 + v * 4) * LANES);
        UNROLLED(r, ROWS) {
            __m512i factor = _mm512_set1_epi32(*(const word *)(bytes + r * inputs + k));
            // As an intrinsic, GCC copies each sum to another register and back.
            UNROLLED(v, VECTORS) __asm__("vpdpbusd %2, %1, %0" : "+v"(whole[r][v]) : "v"(factor), "v"(columns[v]));
        }
    }
    UNROLLED(r, ROWS) UNROLLED(v, VECTORS) out[r][v] = _mm512_cvtepi32_ps(whole[r][v]);
}
