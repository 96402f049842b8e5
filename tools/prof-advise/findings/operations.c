#include "tools/prof-advise/findings/operations.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "common/base/alloc.h"

/*
 * `names` are those of aclnn's functions and of the operator types of CANN, ONNX and MindSpore, without the
 * prefixes and suffixes that find_operation takes off; their case does not matter. `words` are what a pattern
 * may call the operation. Only aclnn tells a scalar operand from a tensor, so a plain Mul also answers to
 * "scale", and an Add to "shift".
 */
static const struct {
    const char *names, *words;
    enum operation_class class;
} operations[] = {
    [UNKNOWN_OPERATION] = {"", "", CLASS_VECTOR},
    {"Cast", "", CLASS_CAST},
    {"Transpose Permute ConfusionTranspose", "", CLASS_TRANSPOSE},
    {"TransData TransDataSpecial", "", CLASS_FORMAT},
    {"Slice StridedSlice AsStrided Split SplitV TensorMove ViewCopy Copy Contiguous BroadcastTo Expand Tile "
     "Repeat RepeatInterleave Unpack Reshape Identity",
     "", CLASS_COPY},
    {"MemSet AtomicAddrClean DynamicAtomicAddrClean", "", CLASS_CLEAR},
    {"GetNext DynamicGetNext", "", CLASS_INPUT},
    {"MatMul Mm Addmm Gemm", "matmul", CLASS_LARGE},
    {"BatchMatMul Bmm Baddbmm", "matmul bmm", CLASS_LARGE},
    {"Add BiasAdd Axpy", "add shift", CLASS_VECTOR},
    {"InplaceAdd", "add shift add_in_place", CLASS_VECTOR},
    {"Adds Subs", "shift", CLASS_VECTOR},
    {"Sub Rsub Rsubs", "sub", CLASS_VECTOR},
    {"Mul", "mul scale square", CLASS_VECTOR},
    {"Muls Divs", "scale by_constant", CLASS_VECTOR},
    {"InplaceMuls", "scale by_constant scale_in_place", CLASS_VECTOR},
    {"Div RealDiv", "div scale", CLASS_VECTOR},
    {"Neg", "neg", CLASS_VECTOR},
    {"Pow Pows Power", "pow square", CLASS_VECTOR},
    {"Square", "square", CLASS_VECTOR},
    {"SquareSum", "square_sum", CLASS_VECTOR},
    {"SquaredDifference", "squared_difference", CLASS_VECTOR},
    {"Sqrt", "sqrt", CLASS_VECTOR},
    {"Rsqrt", "rsqrt", CLASS_VECTOR},
    {"Reciprocal Inv", "reciprocal", CLASS_VECTOR},
    {"Addcmul", "addcmul", CLASS_VECTOR},
    {"Addcdiv", "addcdiv", CLASS_VECTOR},
    {"Lerp Lerps", "lerp", CLASS_VECTOR},
    {"Mean ReduceMean", "mean", CLASS_VECTOR},
    {"Sum ReduceSum", "sum", CLASS_VECTOR},
    {"Var VarCorrection VarMean ReduceVar", "var", CLASS_VECTOR},
    {"Std StdMeanCorrection ReduceStd ReduceStdWithMean", "std", CLASS_VECTOR},
    {"Norm LpNorm LinalgVectorNorm LpNormReduce LpNormUpdate ReduceL2", "norm", CLASS_VECTOR},
    {"Max MaxDim Amax ReduceMax ArgMaxWithValue", "max", CLASS_VECTOR},
    {"Maximum Clamp ClampMin ClipByValue", "clamp", CLASS_VECTOR},
    {"Exp", "exp", CLASS_VECTOR},
    {"Log", "log", CLASS_VECTOR},
    {"Erf", "erf", CLASS_VECTOR},
    {"Tanh", "tanh", CLASS_VECTOR},
    {"Sin", "sin", CLASS_VECTOR},
    {"Cos", "cos", CLASS_VECTOR},
    {"Sigmoid", "sigmoid", CLASS_VECTOR},
    {"Silu Swish", "silu", CLASS_VECTOR},
    {"Gelu FastGelu", "gelu", CLASS_VECTOR},
    {"Softmax ScaledMaskedSoftmax", "softmax", CLASS_VECTOR},
    {"LogSoftmax", "log_softmax", CLASS_VECTOR},
    {"LogSumExp ReduceLogSumExp", "log_sum_exp", CLASS_VECTOR},
    {"NLLLoss NLLLoss2d", "nll_loss", CLASS_VECTOR},
    {"Gather GatherElements GatherNd Index", "gather", CLASS_VECTOR},
    {"OneHot", "one_hot", CLASS_VECTOR},
    {"Dropout DropoutDoMask DropoutGenMask DSAGenBitMask", "dropout", CLASS_VECTOR},
    {"Bernoulli StatelessBernoulli Uniform DSARandomUniform", "random", CLASS_VECTOR},
    {"Cat Concat Stack Pack", "concat", CLASS_VECTOR},
    {"Fill Fills One Ones OnesLike Zero Zeros ZerosLike", "fill", CLASS_VECTOR},
    {"Arange Range", "range", CLASS_VECTOR},
    {"Triu Tril Trilu", "triangle", CLASS_VECTOR},
    {"Lt Le Gt Ge Eq Ne Less LessEqual Greater GreaterEqual Equal NotEqual IsNegInf", "compare",
     CLASS_VECTOR},
    {"LogicalNot LogicalAnd LogicalOr BitwiseNot BitwiseAnd BitwiseOr All Any ReduceAll ReduceAny", "logic",
     CLASS_VECTOR},
    {"Where SWhere Select MaskedFill IndexPut IndexPutImpl", "select", CLASS_VECTOR},
    {"", "", CLASS_LARGE}, /* the last is for large_families */
};
_Static_assert(COUNT_OF(operations) <= OPERATION_LIMIT, "a set of operations fits a word");

/* Any other name that contains one of these is a large operator, or one that is fused already. */
static const char *const large_families[] = {"matmul", "conv", "attention", "attn",         "norm", "rotary",
                                             "rope",   "glu",  "apply",     "crossentropy", "moe",  "fused"};

static bool lists(const char *list, const char *word, size_t length)
{
    while (*list) {
        size_t listed = strcspn(list, " ");
        if (listed == length && strncasecmp(list, word, length) == 0)
            return true;
        list += listed + (list[listed] == ' ');
    }
    return false;
}

static size_t prefix_length(const char *name, size_t length)
{
    static const char *const prefixes[] = {"Inplace", "Foreach"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (length > strlen(prefixes[i]) && strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return strlen(prefixes[i]);
    return 0;
}

static size_t suffix_length(const char *name, size_t length)
{
    if (length > 2 && name[length - 2] == 'V' && isdigit((unsigned char)name[length - 1]))
        return 2;
    static const char *const suffixes[] = {"Scalar", "Tensor", "List", "Ext", "D"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        size_t size = strlen(suffixes[i]);
        if (length > size && memcmp(name + length - size, suffixes[i], size) == 0)
            return size;
    }
    return 0;
}

/* Shortens a name such as InplaceMaskedFillScalar or ConcatV2D until the table has it. */
static unsigned find_operation(const char *whole_name)
{
    const char *name = whole_name;
    for (size_t length = strlen(name), cut = 1; cut; length -= cut) {
        for (unsigned operation = 0; operation < COUNT_OF(operations); operation++)
            if (lists(operations[operation].names, name, length))
                return operation;
        cut = prefix_length(name, length);
        name += cut;
        cut = cut ? cut : suffix_length(name, length);
    }
    for (size_t i = 0; i < COUNT_OF(large_families); i++)
        if (strcasestr(whole_name, large_families[i]))
            return COUNT_OF(operations) - 1;
    return UNKNOWN_OPERATION;
}

/* The call says more, as in aclnnMuls_MulAiCore_Mul, unless the kernel prepares its data or is a product. */
unsigned operation_of(const char *call, const char *type)
{
    unsigned by_type = find_operation(type), by_call = find_operation(call);
    return by_call == UNKNOWN_OPERATION || class_of(by_type) != CLASS_VECTOR ? by_type : by_call;
}

enum operation_class class_of(unsigned operation)
{
    return operations[operation].class;
}

uint64_t operations_called(const char *word, size_t length)
{
    uint64_t set = 0;
    for (unsigned operation = 0; operation < COUNT_OF(operations); operation++)
        set |= (uint64_t)lists(operations[operation].words, word, length) << operation;
    return set;
}
