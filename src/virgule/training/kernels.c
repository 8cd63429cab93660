// The heavy steps of an encoder layer, on x86. What depends on the instruction set is in a header.
// Matrices are row-major bfloat16 unless their type says otherwise. kernels.py checks the shapes.
#include <immintrin.h>
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint16_t half;
typedef uint32_t __attribute__((may_alias)) word;
typedef int64_t count;

// A tile of ROWS by VECTORS fills the registers.
enum { ROWS = 6, CHUNK = 256 };

#define INLINE static inline __attribute__((always_inline))
#define EACH(i, n) for (count i = 0; i < (n); i++)
#define STEP(i, n, step) for (count i = 0; i < (n); i += (step))
#define UNROLLED(i, n) _Pragma("GCC unroll 6") for (int i = 0; i < (n); i++)

INLINE count least(count a, count b) { return a < b ? a : b; }
INLINE count rounded_up(count n, count unit) { return (n + unit - 1) / unit * unit; }
static void *room(count bytes) { return aligned_alloc(64, rounded_up(bytes, 64)); }

#ifdef WITH_AVX512
#include "kernels_avx512.h"
#else
#include "kernels_avx2.h"
#endif

static unit *units(count numbers) { return room(numbers * sizeof(unit) / GROUP); }

// Any LANES numbers in memory, aligned or not.
typedef float __attribute__((vector_size(4 * LANES), aligned(4), may_alias)) stored_floats;
#define AT(address) (*(stored_floats *)(address))

// 2 to a whole power, times a Taylor series for the rest. `x` is not above 0.
INLINE floats exponential(floats x) {
    floats power = larger(x, ALL(-60)) * (float)M_LOG2E;
    floats whole = nearest(power), r = (power - whole) * (float)M_LN2;
    return times_two_to(1 + r * (1 + r * (0.5f + r * (1.f / 6 + r * (1.f / 24)))), whole);
}

// The left side of a product. Swapping the strides of packed rows gives their transpose.
typedef struct { const unit *at; count rows, row_stride, unit_stride; } Left;

INLINE Left transposed(const unit *at, count rows, count stride) { return (Left){at, rows, 1, stride}; }

// Rows as they are, where the header can multiply them so, or else a copy in `spare`.
INLINE Left plain(const half *at, count rows, count width, count stride, unit *spare) {
    if (GROUP == 2) return (Left){(const unit *)at, rows, stride / 2, 1};
    pack_rows(at, stride, rows, width, spare, width);
    return (Left){spare, rows, width, 1};
}

// As pack_rows, for the transpose of a matrix.
static void pack_columns(const half *from, count stride, count rows, count width, unit *to, count to_stride) {
    STEP(first, rows, 16) EACH(at, width / GROUP)
        for (count row = first; row < least(first + 16, rows); row++)
            ((word *)to)[at * to_stride + row] = unit_at(from + row * stride + at * GROUP);
}

INLINE void add_tile(floats sums[ROWS][VECTORS], int vectors, Left left, count row, const unit *right, count stride, count depth) {
    const unit *rows[ROWS];
    UNROLLED(r, ROWS) rows[r] = left.at + least(row + r, left.rows - 1) * left.row_stride;
    EACH(k, depth) add_products(sums, vectors, rows, k * left.unit_stride, right + k * stride);
}

typedef enum { SET_HALVES, SET_FLOATS, ADD_FLOATS } Writing;

INLINE void multiply_panel(int vectors, Left left, const unit *right, count stride, count depth,
                           void *out, count column, count out_stride, Writing writing) {
    STEP(row, left.rows, ROWS) {
        floats sums[ROWS][VECTORS];
        UNROLLED(r, ROWS) UNROLLED(v, vectors) sums[r][v] = ALL(0);
        add_tile(sums, vectors, left, row, right + column, stride, depth);
        UNROLLED(r, ROWS) if (row + r < left.rows) UNROLLED(v, vectors) {
            count at = (row + r) * out_stride + column + v * LANES;
            float *place = (float *)out + at;
            if (writing == ADD_FLOATS) sums[r][v] += AT(place);
            if (writing == SET_HALVES) store((half *)out + at, sums[r][v]);
            else AT(place) = sums[r][v];
        }
    }
}

static void multiply(Left left, const unit *right, count width, count depth, void *out, count out_stride, Writing writing) {
    STEP(column, width, PANEL) UNROLLED(last, VECTORS)
        if (least(width - column, PANEL) == (last + 1) * LANES)
            multiply_panel(last + 1, left, right, width, (depth + GROUP - 1) / GROUP, out, column, out_stride, writing);
}

// out = rows @ matrix + reduced @ second + bias, where reduced = rows @ first.
// `matrix` is in panels of PANEL columns, with 4 inputs side by side. The header says what `sums` has.
// With `flipped`, `first` and `second` are given as their transposes.
void low_rank_product(const half *rows, count length, count inputs, count outputs, count rank,
                      const float *smoothing, const int8_t *matrix, const float *scales, const void *sums,
                      const half *first, const half *second, count flipped, const float *bias,
                      half *reduced, half *out) {
    unit *first_units = units(inputs * rank), *second_units = units(outputs * rank);
    if (flipped) pack_columns(first, inputs, rank, inputs, first_units, rank);
    else pack_rows(first, rank, inputs, rank, first_units, rank);
    STEP(column, outputs, PANEL) {
        unit *panel = second_units + column * rank / GROUP;
        if (flipped) pack_columns(second + column * rank, rank, PANEL, rank, panel, PANEL);
        else pack_rows(second + column, outputs, rank, PANEL, panel, PANEL);
    }
    count blocks = rounded_up(length * inputs / CACHED_BYTES + 1, omp_get_max_threads());
    count block = rounded_up(length / blocks + 1, ROWS);
#pragma omp parallel for schedule(dynamic)
    STEP(start, length, block) {
        count size = least(block, length - start);
        uint8_t *bytes = room(block * inputs);
        float *lowest = room(block * 4), *steps = room(block * 4);
        unit *spare = units(ROWS * inputs + block * rank);
        STEP(row, size, ROWS) {
            const half *these = rows + (start + row) * inputs;
            EACH(r, ROWS) round_row(these + least(r, size - row - 1) * inputs, smoothing, inputs,
                                    bytes + row * inputs, r, lowest + row + r, steps + row + r);
            multiply(plain(these, least(ROWS, size - row), inputs, inputs, spare), first_units, rank, inputs,
                     reduced + (start + row) * rank, rank, SET_HALVES);
        }
        Left narrow = plain(reduced + start * rank, size, rank, rank, spare);
        STEP(column, outputs, PANEL) STEP(row, size, ROWS) {
            UNROLLED(r, ROWS) STEP(at, PANEL, 32) __builtin_prefetch(out + (start + row + r) * outputs + column + at, 1);
            floats tile[ROWS][VECTORS];
            integer_tile(tile, bytes + row * inputs, inputs, matrix, sums, column, row / ROWS);
            UNROLLED(r, ROWS) UNROLLED(v, VECTORS) {
                count at = column + v * LANES;
                tile[r][v] = tile[r][v] * steps[row + r] * AT(scales + at) + AT(bias + at);
                if (HAS_OFFSETS) tile[r][v] += lowest[row + r] * AT((const float *)sums + at);
            }
            add_tile(tile, VECTORS, narrow, row, second_units + column * rank / GROUP, PANEL, rank / GROUP);
            UNROLLED(r, ROWS) if (row + r < size) UNROLLED(v, VECTORS)
                store(out + (start + row + r) * outputs + column + v * LANES, tile[r][v]);
        }
        free(bytes), free(lowest), free(steps), free(spare);
    }
    free(first_units), free(second_units);
}

// out = narrow.T @ wide, with the sums of the columns of `wide` as one more row.
void summed_products(const half *narrow, const half *wide, count length, count rank, count width, float *out) {
    unit *left = units((length + 1) * (rank + 1));
    pack_rows(narrow, rank, length, rank, left, rank + 1);
    EACH(row, (length + GROUP - 1) / GROUP) left[row * (rank + 1) + rank] = ONES;
    const count tokens = CHUNK / 2;
    const count most_columns = least(3 * CHUNK, rounded_up((width - 1) / omp_get_max_threads() + 1, PANEL));
#pragma omp parallel for
    STEP(column, width, most_columns) {
        count columns = least(most_columns, width - column);
        unit *right = units(tokens * columns);
        STEP(start, length, tokens) {
            count size = least(tokens, length - start);
            STEP(row, size, GROUP) STEP(at, columns, PANEL)
                pack_rows(wide + (start + row) * width + column + at, width, least(GROUP, size - row), PANEL,
                          right + (at * tokens + row * PANEL) / GROUP, PANEL);
            STEP(at, columns, PANEL)
                multiply(transposed(left + start / GROUP * (rank + 1), rank + 1, rank + 1), right + at * tokens / GROUP,
                         PANEL, size, out + column + at, width, start ? ADD_FLOATS : SET_FLOATS);
        }
        free(right);
    }
    free(left);
}

// Replaces each value with its GELU, and gives the slope there. Abramowitz and Stegun, 26.2.16.
void gelu(half *values, count length, half *slopes) {
#pragma omp parallel for
    STEP(at, length, LANES) {
        floats x = load(values + at), density = exponential(x * x * -0.5f) * 0.39894228f;
        floats t = reciprocal(1 + 0.33267f * larger(x, -x));
        floats tail = density * t * (0.4361836f + t * (-0.1201676f + t * 0.9372980f));
        floats below = where_positive(x, 1 - tail, tail);
        store(values + at, x * below);
        if (slopes) store(slopes + at, below + x * density);
    }
}

static void softmax(float *scores, count length, float scale, half *out) {
    count padded = rounded_up(length, LANES);
    for (count at = length; at < padded; at++) scores[at] = -1e30f;
    floats most = ALL(-1e30f), total = ALL(0);
    STEP(at, padded, LANES) most = larger(most, AT(scores + at));
    float peak = largest_of(most);
    STEP(at, padded, LANES) total += AT(scores + at) = exponential((AT(scores + at) - peak) * scale);
    float inverse = 1 / sum_of(total);
    STEP(at, padded, LANES) store(out + at, AT(scores + at) * inverse);
}

// Turns probabilities, given their gradient, into the gradient of their scores.
static void through_softmax(half *shares, const float *gradient, count padded, float scale) {
    floats total = ALL(0);
    STEP(at, padded, LANES) total += load(shares + at) * AT(gradient + at);
    float mean = sum_of(total);
    STEP(at, padded, LANES) store(shares + at, load(shares + at) * (AT(gradient + at) - mean) * scale);
}

// Attention within each window, whose tokens run from one of `starts` to the next.
// Given the `gradient` of the result, `out` takes those of the queries, the keys and the values.
void attention(const half *queries, const half *keys, const half *values, const count *starts, count windows,
               count heads, count size, const half *gradient, half *out) {
    const count width = heads * size, whole = starts[windows] * width;
    const float scale = 1 / sqrtf(size);
#pragma omp parallel for schedule(dynamic)
    EACH(window, windows) {
        count length = starts[window + 1] - starts[window], padded = rounded_up(length, LANES);
        float *scores = room(padded * padded * 4);
        half *shares = room(padded * padded * 2);
        unit *right = units(padded * size), *spare = units(padded * (padded + size));
        memset(right, 0, padded * size * sizeof(unit) / GROUP);
        EACH(head, heads) {
            count at = starts[window] * width + head * size;
            pack_columns(keys + at, width, length, size, right, padded);
            multiply(plain(queries + at, length, size, width, spare), right, padded, size, scores, padded, SET_FLOATS);
            EACH(row, length) softmax(scores + row * padded, length, scale, shares + row * padded);
            if (!gradient) {
                pack_rows(values + at, width, length, size, right, size);
                multiply(plain(shares, length, padded, padded, spare), right, size, length, out + at, width, SET_HALVES);
                continue;
            }
            Left by_key = transposed(spare, length, padded);
            pack_rows(shares, padded, length, padded, spare, padded);
            pack_rows(gradient + at, width, length, size, right, size);
            multiply(by_key, right, size, length, out + 2 * whole + at, width, SET_HALVES);

            pack_columns(values + at, width, length, size, right, padded);
            multiply(plain(gradient + at, length, size, width, spare), right, padded, size, scores, padded, SET_FLOATS);
            EACH(row, length) through_softmax(shares + row * padded, scores + row * padded, padded, scale);
            pack_rows(keys + at, width, length, size, right, size);
            multiply(plain(shares, length, padded, padded, spare), right, size, length, out + at, width, SET_HALVES);

            pack_rows(shares, padded, length, padded, spare, padded);
            pack_rows(queries + at, width, length, size, right, size);
            multiply(by_key, right, size, length, out + whole + at, width, SET_HALVES);
        }
        free(scores), free(shares), free(right), free(spare);
    }
}
