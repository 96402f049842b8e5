#include "common/base/out.h"
#include "tools/prof-decode/host/tensors.h"

/* Names for successive numbers, separated by spaces. A dash is an unused number. */
struct name_range {
    uint32_t first;
    const char *prefix, *names, *suffix;
};

static const struct name_range type_ranges[] = {
    {0, "",
     "FLOAT FLOAT16 INT8 INT32 UINT8 - INT16 UINT16 UINT32 INT64 UINT64 DOUBLE BOOL STRING DUAL_SUB_INT8 "
     "DUAL_SUB_UINT8 COMPLEX64 COMPLEX128 QINT8 QINT16 QINT32 QUINT8 QUINT16 RESOURCE STRING_REF DUAL",
     ""},
    {26, "DT_",
     "VARIANT BF16 UNDEFINED INT4 UINT1 INT2 UINT2 COMPLEX32 HIFLOAT8 FLOAT8_E5M2 FLOAT8_E4M3FN FLOAT8_E8M0 "
     "FLOAT6_E3M2 FLOAT6_E2M3 FLOAT4_E2M1 FLOAT4_E1M2 HIFLOAT4",
     ""},
    {229, "",
     "NUMBER_TYPE_BEGIN BOOL INT INT8 INT16 INT32 INT64 UINT UINT8 UINT16 UINT32 UINT64 FLOAT FLOAT16 "
     "FLOAT32 "
     "FLOAT64 COMPLEX NUMBER_TYPE_END",
     "_"},
    {UINT32_MAX, "", "UNDEFINED", ""},
};

static const struct name_range format_ranges[] = {
    {0, "", "NCHW NHWC ND NC1HWC0 FRACTAL_Z NC1C0HWPAD NHWC1C0 FSR_NCHW FRACTAL_DECONV C1HWNC0", ""},
    {10, "",
     "FRACTAL_DECONV_TRANSPOSE FRACTAL_DECONV_SP_STRIDE_TRANS NC1HWC0_C04 FRACTAL_Z_C04 CHWN "
     "FRACTAL_DECONV_SP_STRIDE8_TRANS HWCN NC1KHKWHWC0 BN_WEIGHT FILTER_HWCK",
     ""},
    {20, "",
     "HASHTABLE_LOOKUP_LOOKUPS HASHTABLE_LOOKUP_KEYS HASHTABLE_LOOKUP_VALUE HASHTABLE_LOOKUP_OUTPUT "
     "HASHTABLE_LOOKUP_HITS C1HWNCoC0 MD NDHWC FRACTAL_ZZ FRACTAL_NZ",
     ""},
    {30, "",
     "NCDHW DHWCN NDC1HWC0 FRACTAL_Z_3D CN NC DHWNC FRACTAL_Z_3D_TRANSPOSE FRACTAL_ZN_LSTM FRACTAL_Z_G", ""},
    {40, "", "RESERVED ALL NULL ND_RNN_BIAS FRACTAL_ZN_RNN NYUV NYUV_A NCL FRACTAL_Z_WINO C1HWC0", ""},
    {50, "", "FRACTAL_NZ_C0_16 FRACTAL_NZ_C0_32 FRACTAL_NZ_C0_2 FRACTAL_NZ_C0_4 FRACTAL_NZ_C0_8 END", ""},
    {200, "",
     "UNKNOWN DEFAULT NC1KHKWHWC0 ND NCHW NHWC HWCN NC1HWC0 FRAC_Z C1HWNCOC0 FRAC_NZ NC1HWC0_C04 "
     "FRACTAL_Z_C04 "
     "NDHWC FRACTAL_ZN_LSTM FRACTAL_ZN_RNN ND_RNN_BIAS NDC1HWC0 NCDHW FRACTAL_Z_3D DHWNC DHWCN",
     "_"},
    {255, "", "MAX", ""},
    {UINT32_MAX, "", "UNDEFINED", ""},
};

static char *put_name(char *to, const struct name_range *ranges, size_t count, uint32_t number)
{
    const struct name_range *range = &ranges[count - 1];
    while (range->first > number)
        range--;
    const char *name = range->names;
    for (uint32_t i = range->first; name && i < number; i++)
        if ((name = strchr(name, ' ')))
            name++;
    if (!name || *name == '-')
        return put_u64(to, number);
    return stpcpy(mempcpy(stpcpy(to, range->prefix), name, strcspn(name, " ")), range->suffix);
}

char *put_tensor_type(char *name, uint32_t type)
{
    return put_name(name, type_ranges, COUNT_OF(type_ranges), type);
}

char *put_tensor_format(char *name, uint32_t format)
{
    bool undefined = format == UINT32_MAX;
    name = put_name(name, format_ranges, COUNT_OF(format_ranges), undefined ? format : format & 0xFF);
    uint32_t variant = undefined ? 0 : format >> 8 & 0xFFFF;
    if (!variant)
        return name;
    *name = ':';
    return put_u64(name + 1, variant);
}
