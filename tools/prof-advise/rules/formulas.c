#include "tools/prof-advise/rules/formulas.h"

#include "tools/prof-advise/sequences/pattern.h"

enum { SPELLING_LIMIT = 5 };

struct formula_rule {
    struct rule rule;
    const char *spellings[SPELLING_LIMIT]; /* in the language of sequences/pattern.h */
    bool keeps_products;                   /* a product among its kernels stays, and so does not count */
};

/* clang-format off */
#define MEAN "(mean | sum scale) "
#define MEAN_SQUARE "(square " MEAN "| square_sum scale) "
#define VARIANCE "(var+ | squared_difference mean | square mean square sub) "
#define OVER_ROOT "(shift | clamp)? ((rsqrt | pow) mul | sqrt shift? (mul? div | reciprocal scale? mul)) "
#define WEIGHT_AND_BIAS "(mul add? | addcmul)? "
#define HALF_X_TIMES_ONE_PLUS "fill? shift (scale mul | mul scale?) "
#define MASKING "(shift | select | clamp | fill | triangle | compare | logic | scale | gather)* "
#define SOFTMAX "(max+ sub)? (softmax | exp sum div) (compare | logic | select | fill)* dropout* "
#define LOG_SOFTMAX "(log_softmax | softmax log) "
#define INDEXING "(range | compare | logic | select | clamp | sub | shift | scale)* "
/* An MLP's layer scale looks like a gate, but a residual addition or a drop path follows it. */
#define NO_LAYER_SCALE "!add !mul !random"
#define MOVING_AVERAGE "(lerp+ | (scale | square) (scale | square)? (scale | square)? (add add? | addcmul+)) "

/* Of several formulas that start at one kernel, the longest is taken. */
static const struct formula_rule formulas[] = {
    {{"rms-norm", "RMSNorm is spelled out",
      .advice = "Use torch_npu.npu_rms_norm, or npu_add_rms_norm after a residual addition."},
     .spellings = {MEAN_SQUARE "mul? " OVER_ROOT "(shift? mul)?", /* Gemma adds 1 to the weight */
                   /* With a tensor as the factor, this is a cosine similarity. */
                   "norm+ by_constant (shift | clamp) div mul?"}},

    {{"layer-norm", "LayerNorm is spelled out",
      .advice = "If it normalizes the last dimensions, use torch.nn.functional.layer_norm, which is one kernel, "
                "or torch_npu.npu_add_layer_norm after a residual addition."},
     .spellings = {MEAN "sub (" MEAN_SQUARE "| var+) sub? mul? " OVER_ROOT WEIGHT_AND_BIAS,
                   "(mean " VARIANCE "| var+ mean?) sub mul? " OVER_ROOT WEIGHT_AND_BIAS,
                   /* The root may come before the difference. */
                   "(mean (" VARIANCE "| sub square mean) | var+ mean?) shift (sqrt sub div | rsqrt sub mul) "
                   WEIGHT_AND_BIAS,
                   "mean " VARIANCE "shift rsqrt mul mul mul sub add", /* TensorFlow */
                   /* Without a weight, this standardizes rewards or inputs. */
                   "(mean std+ sub | std+ mean? sub | mean sub std+) (mul shift div | shift div mul) add?"}},

    {{"rotary-embedding", "The rotary embedding is spelled out",
      .advice = "Use torch_npu.npu_rotary_mul; in inference, npu_apply_rotary_pos_emb does query and key."},
     .spellings = {"mul (neg | by_constant) concat (mul add | addcmul+)", /* x cos + rotated(x) sin */
                   "(neg | by_constant) concat mul (mul? add | addcmul+)",
                   /* GLM rotates pairs of numbers. */
                   "(mul mul sub mul mul add | mul mul add (mul mul sub | neg mul mul add)) concat",
                   "mul mul mul mul (sub add | add sub) concat"}},

    {{"swiglu", "SwiGLU is spelled out",
      .advice = "Compute the gate and the up projection in one product, and give it to torch_npu.npu_swiglu."},
     .spellings = {"silu mul",
                   "(silu | sigmoid mul) matmul mul " NO_LAYER_SCALE,
                   "sigmoid mul mul !add"}, /* before an addition it is the cell of an LSTM */
     .keeps_products = true},

    {{"geglu", "GeGLU is spelled out",
      .advice = "Compute the gate and the up projection in one product, and give it to torch_npu.npu_geglu."},
     .spellings = {"gelu mul !add", "gelu matmul mul " NO_LAYER_SCALE},
     .keeps_products = true},

    {{"gelu", "GELU is spelled out",
      .advice = "Use torch.nn.functional.gelu or torch_npu.npu_gelu, with the same approximation. "
                "npu_fast_gelu is a coarser one."},
     .spellings = {"scale? scale? erf " HALF_X_TIMES_ONE_PLUS,
                   "scale? scale? scale? square scale? scale? shift scale tanh " HALF_X_TIMES_ONE_PLUS}},

    {{"quick-gelu", "x * sigmoid(c * x) is spelled out",
      .advice = "If c is 1.702, as in CLIP's QuickGELU, use torch_npu.npu_fast_gelu."},
     .spellings = {"by_constant sigmoid mul !mul !add"}},

    {{"attention", "Attention is spelled out",
      .advice = "Use torch.nn.functional.scaled_dot_product_attention or torch_npu.npu_fusion_attention; in "
                "inference, npu_fused_infer_attention_score. The time includes the two products."},
     .spellings = {"bmm " MASKING SOFTMAX "bmm",
                   /* Without a scale or a mask, this is a classifier's last layer and then the next step. */
                   "matmul shift? (scale | select) " MASKING SOFTMAX "matmul"}},

    {{"cross-entropy", "Cross entropy is spelled out",
      .advice = "Use torch_npu.npu_cross_entropy_loss, unless the classes are split among ranks. For labels "
                "that are probabilities, there is npu_softmax_cross_entropy_with_logits."},
     .spellings = {LOG_SOFTMAX "(fill? nll_loss+ | " INDEXING "gather neg? (mean | sum)? neg?)",
                   /* The product of a softmax and its logarithm is an entropy. */
                   "(log_softmax | softmax log one_hot) (one_hot | neg)* mul (sum | mean) neg? mean? neg?",
                   "(log_sum_exp+ range? gather | gather log_sum_exp+) sub mean?",
                   "max+ sub exp sum log (add | sub)? range? gather (sub | neg) mean?",
                   "max+ sub " INDEXING "gather " INDEXING "exp sum log sub div?" /* Megatron */}},

    {{"adam", "Adam's step is spelled out",
      .advice = "Give fused=True to torch.optim.AdamW, or use torch_npu.optim.NpuFusedAdamW or NpuFusedAdam."},
     .spellings = {"shift? scale? " MOVING_AVERAGE MOVING_AVERAGE "clamp? scale? scale? sqrt scale? shift "
                   "(addcdiv+ | scale? div scale? (add | sub))",
                   /* Where foreach has no kernel, each operation runs for all tensors in turn. */
                   "scale_in_place* lerp+ scale_in_place+ addcmul+ sqrt+ by_constant+ shift+ addcdiv+"}},

    {{"rmsprop", "RMSprop's step is spelled out", .advice = "Use torch_npu.optim.NpuFusedRMSprop."},
     .spellings = {"scale addcmul+ sqrt shift addcdiv+"}},

    {{"sgd", "SGD's step runs tensor by tensor",
      .advice = "Give foreach=True to torch.optim.SGD, or use torch_npu.optim.NpuFusedSGD.",
      .least_count = 8},
     .spellings = {"add? scale_in_place add_in_place add? add_in_place !softmax"}},

    {{"mask", "A mask is built again and again",
      .advice = "Build the mask once and keep it. On the NPU, PyTorch's SDPA builds one in every call with "
                "is_causal=True.",
      .least_count = 4},
     .spellings = {"fill fill? triangle (logic | compare | sub)? (fill? select)?",
                   "fill? range range? shift? compare logic? (fill? select)?"}},

    {{"sine-table", "Tables of cosines and sines are built again and again",
      .advice = "If the angles are the same each time, as the rotary embedding's are in every layer, compute "
                "them once.",
      .least_count = 8},
     /* Joined, they embed a diffusion model's time step, which changes. */
     .spellings = {"cos scale? sin scale? | sin scale? cos scale? !concat"}},
};
/* clang-format on */

struct spelling {
    const struct formula_rule *formula;
    struct pattern pattern;
};

/* Ends with one that has no formula. */
static const struct spelling *all_spellings(void)
{
    static struct spelling spellings[COUNT_OF(formulas) * SPELLING_LIMIT + 1];
    if (spellings->formula)
        return spellings;
    struct spelling *next = spellings;
    for (const struct formula_rule *formula = formulas; formula < formulas + COUNT_OF(formulas); formula++) {
        for (size_t i = 0; i < SPELLING_LIMIT && formula->spellings[i]; i++) {
            next->formula = formula;
            pattern_compile(&next++->pattern, formula->spellings[i]);
        }
    }
    return spellings;
}

/*
 * Returns where a formula's arithmetic would start, or `count` if the first kernel cannot belong to one. It
 * may open with a cast, and with the moves by which its first call prepares its operands.
 */
static size_t skip_opening_moves(const struct kernel *kernels, size_t count)
{
    enum { OPENING_LIMIT = 8 };
    size_t start = 0;
    while (start < count && only_moves(kernels[start].kind->class))
        if (++start > OPENING_LIMIT)
            return count;
    for (size_t i = kernels->kind->class == CLASS_CAST; start < count && i < start; i++)
        if (!kernels[i].kind->call->length || kernels[i].kind->call != kernels[start].kind->call)
            return count;
    return start;
}

size_t take_formula(struct findings *findings, struct kernel *kernels, size_t count)
{
    size_t start = skip_opening_moves(kernels, count), longest = 0;
    const struct formula_rule *formula = NULL;
    for (const struct spelling *spelling = all_spellings(); start < count && spelling->formula; spelling++) {
        if (!pattern_may_start(&spelling->pattern, kernels[start].kind->operation))
            continue;
        size_t length = pattern_match(&spelling->pattern, kernels + start, count - start);
        if (length > longest) {
            longest = length;
            formula = spelling->formula;
        }
    }
    if (!formula)
        return 0;

    size_t end = start + longest;
    bool casts_back =
        kernels->kind->class == CLASS_CAST && end < count && kernels[end].kind->class == CLASS_CAST;
    end += casts_back;
    struct finding *finding = finding_of(findings, OF_SEQUENCES, &formula->rule, &empty_text);
    finding_count_sequence(finding, kernels, &kernels[end - 1]);
    for (size_t i = 0; i < end; i++)
        if (!formula->keeps_products || kernels[i].kind->class != CLASS_LARGE)
            finding_add_kernel(finding, &kernels[i]);
    return end;
}
