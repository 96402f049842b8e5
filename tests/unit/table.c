#include "common/table/table.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/base/terminal_text.h"
#include "tests/unit/check.h"

static struct out *out;

static struct table *begin(enum table_format format, const char *headings)
{
    out = out_from_fd(open("table", O_WRONLY | O_CREAT | O_TRUNC, 0600), "table");
    struct table *table = table_new(out, format);
    table_columns(table, headings);
    return table;
}

static const char *written(struct table *table)
{
    static char text[4096];
    table_finish(table);
    out_close(out);
    int fd = open("table", O_RDONLY);
    ssize_t size = read(fd, text, sizeof text - 1);
    close(fd);
    text[MAX(size, 0)] = '\0';
    return text;
}

/* The same cell as a string and as a text, which may take a short cut. */
static const char *cell_as(enum table_format format, const char *string)
{
    struct arena arena = {0};
    struct table *table = begin(format, "a,b");
    table_string(table, string);
    table_text(table, text_new(&arena, string, strlen(string)));
    table_end_row(table);
    arena_free(&arena);
    return written(table);
}

static void csv_quotes_only_what_needs_it(void)
{
    CHECK_STRING(cell_as(TABLE_CSV, "Mat Mul;优"), "a,b\nMat Mul;优,Mat Mul;优\n");
    CHECK_STRING(cell_as(TABLE_CSV, "f<a,b>"), "a,b\n\"f<a,b>\",\"f<a,b>\"\n");
    CHECK_STRING(cell_as(TABLE_CSV, "\"x\""), "a,b\n\"\"\"x\"\"\",\"\"\"x\"\"\"\n");
    CHECK_STRING(cell_as(TABLE_CSV, "1\n2"), "a,b\n\"1\n2\",\"1\n2\"\n");
    CHECK_STRING(cell_as(TABLE_CSV, "1\r2"), "a,b\n\"1\r2\",\"1\r2\"\n");
    CHECK_STRING(cell_as(TABLE_CSV, ""), "a,b\n,\n");
}

static void csv_text_cannot_run_as_a_formula(void)
{
    CHECK_STRING(cell_as(TABLE_CSV, "=1"), "a,b\n'=1,'=1\n");
    CHECK_STRING(cell_as(TABLE_CSV, "+1"), "a,b\n'+1,'+1\n");
    CHECK_STRING(cell_as(TABLE_CSV, "-x"), "a,b\n'-x,'-x\n");
    CHECK_STRING(cell_as(TABLE_CSV, "@f(1,2)"), "a,b\n\"'@f(1,2)\",\"'@f(1,2)\"\n");
    CHECK_STRING(cell_as(TABLE_CSV, " =1"), "a,b\n' =1,' =1\n");
    CHECK_STRING(cell_as(TABLE_CSV, "\t=1"), "a,b\n'\t=1,'\t=1\n");
    CHECK_STRING(cell_as(TABLE_CSV, "1=1"), "a,b\n1=1,1=1\n");
    CHECK_STRING(written(begin(TABLE_CSV, "=a,b")), "'=a,b\n");
    CHECK_STRING(cell_as(TABLE_JSON, "=1"), "[\n{\"a\":\"=1\",\"b\":\"=1\"}\n]\n");
}

static void aligned_text_cannot_control_the_screen(void)
{
    CHECK_STRING(cell_as(TABLE_ALIGNED, "\033[2J\n\302\233x"), "a        b\n?[2J ?x  ?[2J ?x\n");
    CHECK_STRING(cell_as(TABLE_TABBED, "x\ty"), "a  \tb  \t\nx y\tx y\t\n");
}

static void markdown_text_stays_text(void)
{
    struct table *table = begin(TABLE_MARKDOWN, "Name|x,Time(us)");
    table_string(table, "a_b _c_ *d* <b>|[e](f) `g`\n\\");
    table_duration(table, 1250000);
    table_end_row(table);
    CHECK_STRING(written(table), "| Name\\|x | Time |\n|---|--:|\n"
                                 "| a_b \\_c\\_ \\*d\\* \\<b\\>\\|\\[e\\](f) \\`g\\` \\\\ | 1.25 ms |\n");
}

static const char *numbers_as(enum table_format format)
{
    struct table *table = begin(format, "i,n,r,z,d(us),t(us),s(KB),m");
    table_set_origin(table, INT64_C(1700000000000000000));
    table_i64(table, -5);
    table_numeral(table, 7);
    table_rounded(table, 2.5004, 3);
    table_rounded(table, 100, 3);
    table_duration(table, -1250000);
    table_time(table, INT64_C(1700000001500000001));
    table_size(table, 1536, 1024);
    table_end_row(table);
    return written(table);
}

static void numbers_in_each_format(void)
{
    CHECK_STRING(numbers_as(TABLE_CSV),
                 "i,n,r,z,d(us),t(us),s(KB),m\n-5,7,2.5,100.0,-1250.000,1700000001500000.001\t,1.5,N/A\n");
    CHECK_STRING(numbers_as(TABLE_JSON),
                 "[\n{\"i\":-5,\"n\":\"7\",\"r\":2.5,\"z\":100.0,\"d(us)\":-1250.000,"
                 "\"t(us)\":\"1700000001500000.001\\t\",\"s(KB)\":1.5,\"m\":\"N/A\"}\n]\n");
    CHECK_STRING(numbers_as(TABLE_ALIGNED), " i  n      r        z         d           t         s  m\n"
                                            "-5  7  2.500  100.000  -1.25 ms  1.500000 s  1.50 KiB  N/A\n");
}

static void an_exponent_keeps_its_zeros(void)
{
    struct table *table = begin(TABLE_CSV, "a");
    table_rounded(table, 1e20, 3);
    table_end_row(table);
    CHECK_STRING(written(table), "a\n1e+20\n");
}

static void a_table_without_rows(void)
{
    CHECK_STRING(written(begin(TABLE_CSV, "a,b")), "a,b\n");
    CHECK_STRING(written(begin(TABLE_JSON, "a,b")), "[]\n");
    CHECK_STRING(written(begin(TABLE_ALIGNED, "a,b")), "a  b\n");
}

static const char *varying_columns_as(enum table_format format)
{
    struct table *table = begin(format, "a,b");
    table_let_columns_vary(table);
    for (uint64_t i = 1; i <= 2; i++)
        table_u64(table, i);
    table_end_row(table);
    table_forget_columns(table);
    table_columns(table, "c,a,c");
    for (uint64_t i = 3; i <= 5; i++)
        table_u64(table, i);
    table_end_row(table);
    return written(table);
}

static void varying_columns_are_united_by_heading(void)
{
    CHECK_STRING(varying_columns_as(TABLE_CSV), "a,b,c,c\n1,2,N/A,N/A\n4,N/A,3,5\n");
    CHECK_STRING(varying_columns_as(TABLE_JSON), "[\n{\"a\":1,\"b\":2},\n{\"c\":3,\"a\":4,\"c 2\":5}\n]\n");
}

static const char *ordered_without_the_key_as(enum table_format format)
{
    struct table *table = begin(format, "key,name");
    for (uint64_t key = 2; key > 0; key--) {
        table_set_row_order(table, key);
        table_u64(table, key);
        table_string(table, key == 1 ? "first" : "\"second\"");
        table_end_row(table);
    }
    table_hide_column(table, "key");
    return written(table);
}

static void rows_are_ordered_and_a_column_hidden(void)
{
    CHECK_STRING(ordered_without_the_key_as(TABLE_CSV), "name\nfirst\n\"\"\"second\"\"\"\n");
    CHECK_STRING(ordered_without_the_key_as(TABLE_JSON),
                 "[\n{\"name\":\"first\"},\n{\"name\":\"\\\"second\\\"\"}\n]\n");
    CHECK_STRING(ordered_without_the_key_as(TABLE_MARKDOWN), "| name |\n|---|\n| first |\n| \"second\" |\n");
    CHECK_STRING(ordered_without_the_key_as(TABLE_LINES), "first\n\"second\"\n");
}

static const char *held_csv_without(const char *hidden)
{
    struct table *table = begin(TABLE_CSV, "a,b,c");
    table_let_columns_vary(table);
    for (int row = 0; row < 2; row++) {
        table_string(table, "1,\",\n");
        table_string(table, "");
        table_string(table, "3,");
        table_end_row(table);
        table_forget_columns(table);
        table_columns(table, "c,b,a");
    }
    table_hide_column(table, hidden);
    return written(table);
}

static void held_csv_is_not_split_inside_quotes(void)
{
    CHECK_STRING(held_csv_without("a"), "b,c\n,\"3,\"\n,\"1,\"\",\n\"\n");
    CHECK_STRING(held_csv_without("c"), "a,b\n\"1,\"\",\n\",\n\"3,\",\n");
}

static void only_a_unit_is_cut_from_a_heading(void)
{
    struct table *table = begin(TABLE_ALIGNED, "Time(us),Time(Not Overlapped)");
    table_duration(table, 1);
    table_duration(table, 2);
    table_end_row(table);
    CHECK_STRING(written(table), "Time  Time(Not Overlapped)\n1 ns                  2 ns\n");
}

static void wide_characters_stay_aligned(void)
{
    struct table *table = begin(TABLE_ALIGNED, "name,n");
    table_string(table, "优化器");
    table_u64(table, 1);
    table_end_row(table);
    table_string(table, "é");
    table_u64(table, 22);
    table_end_row(table);
    CHECK_STRING(written(table), "name     n\n优化器   1\né       22\n");
}

static const char *duration(int64_t ns)
{
    static char text[READABLE_LIMIT + 1];
    *put_readable_duration(text, ns) = '\0';
    return text;
}

static void durations_have_three_digits(void)
{
    CHECK_STRING(duration(0), "0 ns");
    CHECK_STRING(duration(999), "999 ns");
    CHECK_STRING(duration(1000), "1.00 us");
    CHECK_STRING(duration(9996), "10.0 us");
    CHECK_STRING(duration(999700), "1.00 ms");
    CHECK_STRING(duration(123456789), "123 ms");
    CHECK_STRING(duration(INT64_MIN), "-9223372037 s ");
}

static void long_texts_lose_their_middle(void)
{
    char plain[] = "abcdefghijklmnopqrstuvwxyz", wide[] = "一二三四五六七八九十";
    plain[shorten_text(plain, strlen(plain), 13)] = '\0';
    CHECK_STRING(plain, "abcdef...xyz");
    wide[shorten_text(wide, strlen(wide), 13)] = '\0';
    CHECK_STRING(wide, "一二三...十");
}

int main(void)
{
    RUN(csv_quotes_only_what_needs_it);
    RUN(csv_text_cannot_run_as_a_formula);
    RUN(aligned_text_cannot_control_the_screen);
    RUN(markdown_text_stays_text);
    RUN(numbers_in_each_format);
    RUN(an_exponent_keeps_its_zeros);
    RUN(a_table_without_rows);
    RUN(varying_columns_are_united_by_heading);
    RUN(rows_are_ordered_and_a_column_hidden);
    RUN(held_csv_is_not_split_inside_quotes);
    RUN(only_a_unit_is_cut_from_a_heading);
    RUN(wide_characters_stay_aligned);
    RUN(durations_have_three_digits);
    RUN(long_texts_lose_their_middle);
    return check_status();
}
