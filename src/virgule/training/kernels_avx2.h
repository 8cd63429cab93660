// The part of kernels.c for processors with AVX2 and FMA.
//
// Integer products are twice as fast if they are summed in 16 bits. So each SPAN of inputs is summed
// in two such lanes, of which one takes the first two of every four inputs and the other the rest.
// A row's norm in a lane is at most ROW_NORM, and kernels.py bounds a column's. By the
// Cauchy-Schwarz inequality their product then fits, whatever wraps around on the way.
enum { LANES = 8, VECTORS = 2, PANEL = LANES * VECTORS, CACHED_BYTES = 150000, HAS_OFFSETS = 0 };
enum { SPAN = 128, ROW_NORM = 211, ZERO_POINT = 128 };

typedef __m256 floats;
#define ALL _mm256_set1_ps
#define larger _mm256_max_ps
#define reciprocal _mm256_rcp_ps
#define OTHER_HALF(x) _mm256_permute2f128_ps(x, x, 1)
#define OTHER_PAIR(x) _mm256_permute_ps(x, 0x4e)
#define NEIGHBOUR(x) _mm256_permute_ps(x, 0xb1)

INLINE float largest_of(floats x) {
    x = larger(x, OTHER_HALF(x)), x = larger(x, OTHER_PAIR(x));
    return larger(x, NEIGHBOUR(x))[0];
}
INLINE float sum_of(floats x) {
    x += OTHER_HALF(x), x += OTHER_PAIR(x);
    return (x + NEIGHBOUR(x))[0];
}
INLINE floats nearest(floats x) { return _mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC); }
INLINE floats times_two_to(floats x, floats whole) {
    return x * (floats)_mm256_slli_epi32(_mm256_cvtps_epi32(whole + 127), 23);
}
INLINE floats where_positive(floats x, floats then, floats otherwise) { return _mm256_blendv_ps(then, otherwise, x); }

INLINE __m256i widened(const half *from) { return _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)from)); }
INLINE floats load(const half *from) { return (floats)_mm256_slli_epi32(widened(from), 16); }
INLINE void store(half *to, floats values) {
    __m256i rounded = _mm256_srli_epi32(_mm256_add_epi32((__m256i)values, _mm256_set1_epi32(0x8000)), 16);
    _mm_storeu_si128((__m128i *)to, _mm_packus_epi32(_mm256_castsi256_si128(rounded), _mm256_extracti128_si256(rounded, 1)));
}

// Products take one float32 at a time.
typedef float unit;
enum { GROUP = 1, ONES = 1 };

INLINE word unit_at(const half *from) { return (word)*from << 16; }

INLINE void pack_rows(const half *from, count stride, count rows, count width, unit *to, count to_stride) {
    EACH(row, rows) STEP(at, width, LANES) _mm256_storeu_ps(to + row * to_stride + at, load(from + row * stride + at));
}

// Adds the products of each row's unit number `at` with the units of `right`.
INLINE void add_products(floats sums[ROWS][VECTORS], int vectors, const unit *rows[ROWS], count at, const unit *right) {
    floats columns[VECTORS];
    UNROLLED(v, vectors) columns[v] = _mm256_loadu_ps(right + v * LANES);
    UNROLLED(r, ROWS) UNROLLED(v, vectors) sums[r][v] += rows[r][at] * columns[v];
}

// Rounds a smoothed row to bytes, as row `r` of a tile, so that a value is `step * (byte - ZERO_POINT)`.
// A tile has its rows side by side for each 32 inputs.
static void round_row(const half *row, const float *smoothing, count width, uint8_t *tile, count r, float *lowest, float *step) {
    floats high = ALL(0), most_squares = ALL(0);
    STEP(start, width, SPAN) {
        floats squares = ALL(0);
        for (count at = start; at < least(start + SPAN, width); at += 4 * LANES) {
            floats each[4];
            UNROLLED(v, 4) {
                // Scaled up, or the squares of a tiny gradient would be zero.
                floats values = load(row + at + v * LANES) * _mm256_loadu_ps(smoothing + at + v * LANES) * 0x1p30f;
                each[v] = values * values;
            }
            high = larger(high, larger(larger(each[0], each[1]), larger(each[2], each[3])));
            squares += (each[0] + each[1]) + (each[2] + each[3]);
        }
        squares += OTHER_HALF(squares);
        most_squares = larger(most_squares, squares + NEIGHBOUR(squares));
    }
    float size = fmaxf(sqrtf(largest_of(high)) / 127, sqrtf(largest_of(most_squares)) / ROW_NORM);
    size = fmaxf(size, 1e-18f) * 0x1p-30f;
    float inverse = 1 / size;
    STEP(at, width, 4 * LANES) {
        __m256i levels[4];
        UNROLLED(v, 4) levels[v] = _mm256_cvtps_epi32(load(row + at + v * LANES) * _mm256_loadu_ps(smoothing + at + v * LANES) * inverse);
        __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(levels[0], levels[1]), _mm256_packs_epi32(levels[2], levels[3]));
        bytes = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
        _mm256_storeu_si256((__m256i *)(tile + at * ROWS + r * 32), bytes ^ _mm256_set1_epi8(ZERO_POINT));
    }
    *lowest = 0, *step = size;
}

// Multiplies a tile of bytes by the panel of `matrix` at `column`, for the `turn`th time.
// `sums` has, for each panel, span, column and lane, the 16 bits that cancel the zero point.
INLINE void integer_tile(floats out[ROWS][VECTORS], const uint8_t *bytes, count inputs, const int8_t *matrix,
                         const void *sums, count column, count turn) {
    const int8_t *panel = matrix + column * inputs;
    const __m256i *first = (const __m256i *)sums + column / LANES * rounded_up(inputs, SPAN) / SPAN;
    // Each turn fetches a share of the next panel.
    const int8_t *ahead = panel + PANEL * inputs + least(turn, 7) * 2 * inputs;
    __m256i whole[ROWS][VECTORS];
    UNROLLED(r, ROWS) UNROLLED(v, VECTORS) whole[r][v] = _mm256_setzero_si256();
    STEP(start, inputs, SPAN) {
        // Keeps `whole` in memory, so that the registers are free for `narrow`.
        __asm__("" : "+m"(whole));
        __m256i narrow[ROWS][VECTORS];
        UNROLLED(r, ROWS) UNROLLED(v, VECTORS) narrow[r][v] = _mm256_loadu_si256(first + start / SPAN * VECTORS + v);
        for (count at = start; at < least(start + SPAN, inputs); at += 32) {
            __builtin_prefetch(ahead + 2 * at, 0, 2);
            const int8_t *weights = panel + at * PANEL;
            const word *factors = (const word *)(bytes + at * ROWS);
            _Pragma("GCC unroll 8") for (int k = 0; k < 8; k++) {
                __m256i columns[VECTORS], factor, products;
                UNROLLED(v, VECTORS) columns[v] = _mm256_loadu_si256((const __m256i *)weights + k * VECTORS + v);
                // With intrinsics, GCC reorders these and runs out of registers.
                UNROLLED(r, ROWS) __asm__ volatile(
                    "vpbroadcastd %6, %2\n vpmaddubsw %4, %2, %3\n vpmaddubsw %5, %2, %2\n vpaddw %3, %0, %0\n vpaddw %2, %1, %1"
                    : "+x"(narrow[r][0]), "+x"(narrow[r][1]), "=&x"(factor), "=&x"(products)
                    : "x"(columns[0]), "x"(columns[1]), "m"(factors[r * 8 + k]));
            }
        }
        UNROLLED(r, ROWS) UNROLLED(v, VECTORS)
            whole[r][v] = _mm256_add_epi32(whole[r][v], _mm256_madd_epi16(narrow[r][v], _mm256_set1_epi16(1)));
    }
    UNROLLED(r, ROWS) UNROLLED(v, VECTORS) out[r][v] = _mm256_cvtepi32_ps(whole[r][v]);
}
