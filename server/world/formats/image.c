#include "server/world/formats/image.h"

#include "proto/base/file.h"

#include <assert.h>
#include <math.h>
#include <png.h>
#include <string.h>

typedef struct source {
    const wg_buffer *file;
    size_t at;
} source;

static void on_error(png_structp png, png_const_charp message)
{
    if (strstr(message, "memory"))
        wg_fail_memory(png_get_error_ptr(png));
    wg_fail(png_get_error_ptr(png), WG_INVALID, "is a PNG that cannot be decoded; libpng says: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep into, size_t size)
{
    source *from = png_get_io_ptr(png);
    if (size > from->file->size - from->at) {
        wg_fail(png_get_error_ptr(png), WG_INVALID, "is a PNG that is cut short; export or copy it again");
        png_longjmp(png, 1);
    }
    memcpy(into, from->file->data + from->at, size);
    from->at += size;
}

/* libpng's simpler interface would convert between gammas, which bends heights. Its errors jump out of this.
 */
static void decode(png_structp png, png_infop info, wg_image *image, wg_error *error)
{
    png_read_info(png, info);
    png_set_expand(png);
    png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    image->columns = png_get_image_width(png, info);
    image->rows = png_get_image_height(png, info);
    if (wg_picture_check_size(image->columns, image->rows, error) != WG_OK)
        return;
    png_read_update_info(png, info);
    image->channels = png_get_channels(png, info);
    image->encoding = png_get_bit_depth(png, info) == 8 ? WG_UINT8 : WG_UINT16;
    size_t row_size = png_get_rowbytes(png, info);
    uint8_t *pixels = wg_buffer_extend(&image->decoded, image->rows * row_size);
    image->pixels = pixels;
    if (!pixels)
        wg_fail_memory(error);
    for (size_t i = 0; pixels && i < (size_t)passes * image->rows; i++)
        png_read_row(png, pixels + i % image->rows * row_size, NULL);
}

static void read_png(const wg_buffer *file, wg_image *image, wg_error *error)
{
    source from = {file, 0};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (!info) {
        wg_fail_memory(error);
    } else if (setjmp(png_jmpbuf(png)) == 0) {
        png_set_read_fn(png, &from, on_read);
        decode(png, info, image, error);
    }
    png_destroy_read_struct(&png, &info, NULL);
}

const char *const wg_encoding_names[] = {"uint8", "uint16", "int16", "float32", NULL};

typedef struct raw_format {
    const char *extension;
    wg_encoding encoding;
    wg_byte_order byte_order;
} raw_format;

static const raw_format *raw_format_of(const char *name)
{
    static const raw_format formats[] = {
        {".raw", WG_UINT16, WG_LITTLE_ENDIAN},  {".r16", WG_UINT16, WG_LITTLE_ENDIAN},
        {".r8", WG_UINT8, WG_LITTLE_ENDIAN},    {".r32", WG_FLOAT32, WG_LITTLE_ENDIAN},
        {".f32", WG_FLOAT32, WG_LITTLE_ENDIAN}, {".hgt", WG_INT16, WG_BIG_ENDIAN},
    };
    for (size_t i = 0; i < WG_COUNT(formats); i++)
        if (wg_has_extension(name, formats[i].extension))
            return &formats[i];
    return NULL;
}

#define STARTS_WITH(file, text) starts_with(file, text, sizeof(text) - 1)
static bool starts_with(const wg_buffer *file, const char *text, size_t size)
{
    return file->size >= size && memcmp(file->data, text, size) == 0;
}

/* The side of the square that the file holds in this encoding, or 0. */
static size_t square_side(const wg_buffer *file, wg_encoding encoding)
{
    size_t count = file->size / wg_encoding_size(encoding), side = (size_t)sqrt((double)count);
    return side * side * wg_encoding_size(encoding) == file->size ? side : 0;
}

static void refuse_oblong(const wg_buffer *file, wg_encoding encoding, wg_error *error)
{
    wg_buffer others = {0};
    for (wg_encoding other = 0; other < WG_ENCODING_COUNT; other++)
        if (other != WG_INT16 && square_side(file, other) >= 2)
            wg_buffer_print(&others, "; with `encoding: %s` it is %zu pixels square",
                            wg_encoding_names[other], square_side(file, other));
    wg_fail(
        error, WG_INVALID,
        "has %zu bytes, which is not a square of %zu-bit heights; if it is oblong, give its \"columns\"%s",
        file->size, 8 * wg_encoding_size(encoding), wg_buffer_text(&others));
    wg_buffer_free(&others);
}

static void read_raw(const wg_buffer *file, const raw_format *format, wg_raw_layout layout, wg_image *image,
                     wg_error *error)
{
    wg_encoding encoding =
        layout.encoding == WG_BY_EXTENSION ? format->encoding : (wg_encoding)layout.encoding;
    int order = layout.byte_order == WG_BY_EXTENSION ? (int)format->byte_order : layout.byte_order;
    size_t size = wg_encoding_size(encoding);
    size_t columns = layout.columns ? (size_t)layout.columns : square_side(file, encoding);
    if (columns == 0) {
        refuse_oblong(file, encoding, error);
    } else if (file->size % (columns * size) != 0) {
        wg_fail(error, WG_INVALID, "has %zu bytes, which is not whole rows of %zu %zu-bit heights",
                file->size, columns, 8 * size);
    } else {
        *image = (wg_image){columns,        file->size / size / columns, 1, encoding, order == WG_BIG_ENDIAN,
                            .is_raw = true, .pixels = file->data};
        wg_picture_check_size(image->columns, image->rows, error);
    }
}

static void read_imported(const wg_buffer *file, wg_image *image, wg_error *error)
{
    wg_samples_header header = {0};
    if (file->size >= sizeof header)
        memcpy(&header, file->data, sizeof header);
    *image = (wg_image){header.columns, header.rows, header.channels, (wg_encoding)header.encoding,
                        .is_raw = false};
    if (wg_picture_check_size(image->columns, image->rows, error) != WG_OK)
        return;
    if (header.channels < 1 || header.channels > 4 || header.encoding >= WG_ENCODING_COUNT ||
        file->size - sizeof header !=
            image->columns * image->rows * image->channels * wg_encoding_size(image->encoding))
        wg_fail(error, WG_INVALID, "was imported, but its samples do not match their header");
    image->pixels = file->data + sizeof header;
}

static void refuse_format(const wg_buffer *file, wg_error *error)
{
    static const struct {
        const char *start, *name;
    } known[] = {{"\xff\xd8\xff", "a JPEG"}, {"BM", "a BMP"},
                 {"GIF8", "a GIF"},          {"8BPS", "a Photoshop document"},
                 {"RIFF", "a WebP"},         {"DDS ", "a DDS texture"},
                 {"#?R", "a Radiance HDR"},  {"TERRAGEN", "a Terragen terrain"},
                 {"ncols", "an ASCII grid"}, {"NCOLS", "an ASCII grid"}};
    for (size_t i = 0; i < WG_COUNT(known); i++)
        if (starts_with(file, known[i].start, strlen(known[i].start)))
            wg_fail(error, WG_INVALID, "is %s, which is not read; save it as PNG, TIFF or EXR",
                    known[i].name);
    wg_fail(
        error, WG_INVALID,
        "is not a PNG, a TIFF or an EXR, and its name does not end in .raw, .r8, .r16, .r32, .f32 or .hgt");
}

bool wg_image_needs_import(const char *name, const wg_buffer *file)
{
    return !raw_format_of(name) &&
           (STARTS_WITH(file, "II*\0") || STARTS_WITH(file, "MM\0*") || STARTS_WITH(file, "II+\0") ||
            STARTS_WITH(file, "MM\0+") || STARTS_WITH(file, "v/1\1"));
}

wg_status wg_image_parse(const char *name, const wg_buffer *file, wg_raw_layout layout, wg_image *image,
                         wg_error *error)
{
    assert(!image->pixels);
    const raw_format *raw = raw_format_of(name);
    if (file->size == 0)
        wg_fail(error, WG_INVALID, "is empty");
    else if (STARTS_WITH(file, "version https://git-lfs"))
        wg_fail(error, WG_INVALID, "is only a pointer of Git LFS; run `git lfs pull`");
    /* The signature is compared here, because the cross build for the golden hashes has no libpng. */
    else if (STARTS_WITH(file, "\x89PNG\r\n\x1a\n"))
        read_png(file, image, error);
    else if (raw)
        read_raw(file, raw, layout, image, error);
    else if (STARTS_WITH(file, WG_SAMPLES_MAGIC))
        read_imported(file, image, error);
    else
        refuse_format(file, error);
    return error->status;
}

static uint32_t bits_at(const wg_image *image, size_t place, bool big_endian)
{
    size_t size = wg_encoding_size(image->encoding);
    const uint8_t *bytes = image->pixels + place * size;
    uint32_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | bytes[big_endian ? i : size - 1 - i];
    return bits;
}

double wg_image_sample(const wg_image *image, size_t index, size_t channel)
{
    uint32_t bits = bits_at(image, index * image->channels + channel, image->big_endian);
    if (image->encoding != WG_FLOAT32)
        return image->encoding == WG_INT16 ? (double)(int16_t)bits : (double)bits;
    float real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

double wg_image_white(const wg_image *image)
{
    return image->encoding == WG_UINT8 ? UINT8_MAX : image->encoding == WG_UINT16 ? UINT16_MAX : 1;
}

/* The sum of the steps from each pixel to the next. Floats that are close have bits that are close, too. */
static double roughness(const wg_image *image, bool big_endian)
{
    double sum = 0, before = bits_at(image, 0, big_endian);
    for (size_t i = 1; i < image->columns * image->rows; i++) {
        double bits = bits_at(image, i, big_endian);
        sum += i % image->columns > 0 ? fabs(bits - before) : 0;
        before = bits;
    }
    return sum;
}

static bool uses_low_bytes(const wg_image *image)
{
    for (size_t i = 0; i < image->columns * image->rows; i++)
        if (bits_at(image, i, image->big_endian) & 255)
            return true;
    return false;
}

/* Ground is smooth in its high byte, and close to noise in its low one. But where the low bytes are all 0,
 * any ground is smoother when it is misread. */
bool wg_image_seems_swapped(const wg_image *image)
{
    if (!image->is_raw || image->encoding == WG_UINT8)
        return false;
    return roughness(image, image->big_endian) > 3 * roughness(image, !image->big_endian) &&
           uses_low_bytes(image);
}
