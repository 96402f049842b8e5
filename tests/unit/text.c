#include "common/base/text.h"

#include "tests/unit/check.h"

#define REPLACED "\xEF\xBF\xBD"
#define TEXT(literal) text_new(&pool.arena, literal, sizeof(literal) - 1)

static struct text_pool pool;

static void invalid_utf8_is_replaced_byte_by_byte(void)
{
    CHECK_STRING(TEXT("算子")->bytes, "算子");
    CHECK_STRING(TEXT("a\0z")->bytes, "a" REPLACED "z");
    CHECK_STRING(TEXT("\xC0\xAF")->bytes, REPLACED REPLACED);              /* overlong */
    CHECK_STRING(TEXT("\xED\xA0\x80")->bytes, REPLACED REPLACED REPLACED); /* a surrogate */
    CHECK_STRING(TEXT("\xE7\xAE")->bytes, REPLACED REPLACED);              /* cut short */
}

static void a_text_knows_what_needs_escapes(void)
{
    CHECK(TEXT("Mat-Mul")->json_plain && TEXT("Mat-Mul")->csv_form == CSV_PLAIN);
    CHECK(TEXT("1,2")->json_plain && TEXT("1,2")->csv_form == CSV_QUOTED);
    CHECK(TEXT("=1")->json_plain && TEXT("=1")->csv_form == CSV_SPECIAL);
    CHECK(!TEXT("a;\r\nb")->json_plain && TEXT("a;\r\nb")->csv_form == CSV_QUOTED);
    CHECK(!TEXT("a\tb")->json_plain && TEXT("a\tb")->csv_form == CSV_PLAIN);
    CHECK(TEXT("\n=1")->csv_form == CSV_SPECIAL && TEXT(" =1,2")->csv_form == CSV_SPECIAL);
    CHECK(TEXT("a,\"b")->csv_form == CSV_SPECIAL);
    CHECK(!TEXT("a\\b")->json_plain && !TEXT("a\tb")->json_plain);
}

static void equal_content_has_one_address_in_a_pool(void)
{
    struct text *first = text_intern_string(&pool, "Add");
    CHECK(text_keep(&pool, TEXT("Add")) == first);
    CHECK(text_intern_string(&pool, "Add2") != first);
    CHECK(text_is(first, "Add") && !text_is(first, "Ad") && !text_is(NULL, "Add") && text_is(NULL, ""));
}

static void an_owner_never_sees_the_cached_value_of_another(void)
{
    struct text_cache_owner first = {0}, second = {0};
    struct text *text = TEXT("Add");
    CHECK(text_cache(text, &first)->number == 0);
    text_cache(text, &first)->number = 7;
    CHECK(text_cache(text, &first)->number == 7);
    CHECK(text_cache(text, &second)->pointer == NULL);
    text_cache(text, &second)->pointer = text;
    CHECK(text_cache(text, &first)->number == 0);

    text_cache(text, &first)->number = 7;
    first = (struct text_cache_owner){0};
    CHECK(text_cache(text, &first)->number == 0);
}

int main(void)
{
    RUN(invalid_utf8_is_replaced_byte_by_byte);
    RUN(a_text_knows_what_needs_escapes);
    RUN(equal_content_has_one_address_in_a_pool);
    RUN(an_owner_never_sees_the_cached_value_of_another);
    text_pool_free(&pool);
    return check_status();
}
