#!/bin/sh
# The formulas of prof-advise, as the models that are named write them, and what only looks like them.
. "$(dirname "$0")/../lib/harness.sh"
. "$ROOT/tests/lib/advice.sh"

# spelled RULE [UNCOUNTED] <<EOF: each line, after a name, is found whole and alone. UNCOUNTED kernels stay.
spelled() {
    while read -r model words; do
        echo "$model"
        loop_gives "$1 10 $((100 * ($(echo "$words" | wc -w) - ${2:-0})))" 10 "$words"
    done
}

# no_formula <<EOF: each line is at most an unknown sequence.
no_formula() {
    while read -r model words; do
        echo "$model"
        echo "loop(10; \"$words\")" | program s
        run 0 prof-advise -n 0 --format json s
        assert_jq stdout 'map(.Rule) - ["sequence", "casts", "copies"]' '[]'
    done
}

POW=PowTensorScalar:Pows MEAN=Mean:ReduceMean ADDS=Adds:Add MULS=Muls:Mul DIVS=Divs:RealDiv DIV=Div:RealDiv
SUM=ReduceSum CAT=Cat:ConcatD BMM=Matmul:BatchMatMulV2 MM=Matmul:MatMulV2 SOFTMAX=Softmax:SoftmaxV2
SILU=Silu:Swish ONES=InplaceOne:OnesLike DROP=DropoutDoMask:DropOutDoMask

test_rms_norm() {
    spelled rms-norm <<EOF
Llama Cast $POW $MEAN $ADDS Rsqrt Mul Cast Mul
T5 $POW $MEAN $ADDS Rsqrt Mul Mul
Gemma Cast $POW $MEAN $ADDS Rsqrt Mul Cast $ADDS Mul Cast
product Cast Mul Mean:MemSet $MEAN $ADDS Rsqrt Mul Mul Cast
no-weight Square $MEAN $ADDS Rsqrt Mul
division $POW $MEAN $ADDS Sqrt $DIV Mul
late-epsilon $POW $MEAN Sqrt $ADDS $DIV Mul
reciprocal $POW $MEAN $ADDS Sqrt Reciprocal $MULS Mul Mul
negative-power $POW $MEAN $ADDS $POW Mul Mul
sum $POW $SUM $DIVS $ADDS Rsqrt Mul Mul
norm LinalgVectorNorm:LpNormV2 $MULS $ADDS $DIV Mul
torchair =Cast_3 =Pow_1 =ReduceMeanD_7 =Add_12 =Rsqrt =Mul_4 =Cast_4 =Mul_5
ONNX =/layers.0/norm/Pow =/layers.0/norm/ReduceMean =/layers.0/norm/Add =/layers.0/norm/Sqrt =/layers.0/norm/Div =/layers.0/norm/Mul_1
TensorFlow =norm/Square =norm/Mean =norm/add =norm/Rsqrt =norm/mul =norm/mul_1
MindSpore =net/Square-op1 =net/ReduceMean-op2 =net/Add-op3 =net/Rsqrt-op4 =net/Mul-op5 =net/Mul-op6
EOF
    no_formula <<EOF
mean-squared-error Sub $POW $MEAN Sqrt
unit-length Mul $SUM $ADDS Rsqrt Mul
normalize LinalgVectorNorm:LpNormV2 ClampMin:ClipByValueV2 $DIV
cosine LinalgVectorNorm:LpNormV2 LinalgVectorNorm:LpNormV2 Mul $ADDS $DIV
scaled-mean $MULS $MEAN $ADDS Rsqrt Mul
unapplied $POW $MEAN $ADDS Rsqrt
fused Cast RmsNorm Cast Mul
EOF
}

test_layer_norm_is_not_taken_for_the_rms_norm_in_it() {
    spelled layer-norm <<EOF
BERT $MEAN Sub $POW $MEAN Sub $ADDS Sqrt $DIV Mul Add
Cohere Cast $MEAN Sub $POW $MEAN Sub $ADDS Rsqrt Mul Cast Mul Cast
ONNX =ReduceMean_1 =Sub_2 =Pow_3 =ReduceMean_4 =Add_5 =Sqrt_6 =Div_7 =Mul_8 =Add_9
variance $MEAN VarCorrection:ReduceMean VarCorrection:ReduceStdV2Update Sub $ADDS Sqrt $DIV Mul Add
var-mean VarMean:ReduceVar Sub $ADDS Rsqrt Mul Mul Add
root-first $MEAN Sub Mul $MEAN $ADDS Sqrt Sub $DIV Mul Add
deviation $MEAN Std:ReduceStdV2Update Sub Mul $ADDS $DIV Add
TensorFlow =ReduceMeanD =SquaredDifference =ReduceMeanD =Add =Rsqrt =Mul =Mul =Mul =Sub =Add
EOF
    no_formula <<EOF
frozen-batch-norm Sub $ADDS Sqrt $DIV Mul Add
rewards $MEAN Sub Std:ReduceStdV2Update $ADDS $DIV
variance-alone $MEAN Sub $POW $MEAN
fused LayerNorm:LayerNormV3 Mul Add
EOF
}

test_rotary_embedding() {
    spelled rotary-embedding <<EOF
Llama Mul:Transpose Mul Neg:Slice Neg:Transpose Neg Cat:Slice Cat:Transpose $CAT Mul Add
rotated-first Neg:Slice Neg Cat:Slice $CAT Mul Mul Add
GPT-J Mul Neg:StridedSlice Neg Stack:StridedSlice Stack:Pack Mul Add
minus-one Mul $MULS $CAT Mul Add
addcmul Mul Neg $CAT Addcmul
ChatGLM Mul:StridedSlice Mul Mul Sub Mul Mul Add Stack:Pack
negated-sine Mul Mul Add Neg Mul Mul Add $CAT
products-first Mul Mul Mul Mul Sub Add $CAT
EOF
    no_formula <<EOF
no-rotation Mul $CAT Mul Add
two-weights Mul Mul $CAT Mul Add
no-sum Mul Neg $CAT Mul
two-sums Mul Mul Add Mul Mul Add $CAT
fused Slice RotaryPositionEmbedding $CAT Mul Add
EOF
}

test_gated_units() {
    spelled swiglu <<EOF
GLM Silu:Slice $SILU Mul:Slice Mul
Qwen $SILU Mul
sigmoid Sigmoid Mul Mul
EOF
    spelled swiglu 1 <<EOF
Llama $SILU $MM Mul
EOF
    spelled geglu 1 <<EOF
Gemma GeluV2 $MM Mul
EOF
    no_formula <<EOF
layer-scale $SILU $MM Mul Add
gelu-layer-scale Gelu $MM Mul Add
two-scales Gelu $MM Mul Mul Add
ConvNeXt Gelu $MM Mul InplaceBernoulli:StatelessBernoulli $DIVS Mul Add
modulation $SILU $MM Adds:Slice $ADDS Mul
squeeze-excite $SILU $MM Sigmoid Mul
LSTM Sigmoid Sigmoid Tanh Sigmoid Mul Mul Add Tanh Mul
constant-factor $SILU $MULS
fused SwiGlu Mul
EOF
}

test_gelu() {
    spelled gelu <<EOF
BERT $MULS $DIVS Erf $ADDS Mul
ONNX =Div_1 =Erf_2 =Add_3 =Mul_4 =Mul_5
GPT-2 $MULS $POW $MULS Add $MULS Tanh $ADDS Mul
Bloom $MULS $MULS $MULS Mul $ADDS Mul Tanh $ADDS Mul
Megatron $MULS $DIVS Erf Cast $ONES Cast Add Mul
cdf-first $POW $MULS Add $MULS Tanh $ADDS $MULS Mul
cube-by-products $MULS $MULS Mul Mul Add $MULS Tanh $ADDS Mul
EOF
    spelled quick-gelu <<EOF
CLIP $MULS Sigmoid Mul
EOF
    no_formula <<EOF
soft-cap $DIVS Tanh $MULS
normal-cdf $DIVS Erf $ADDS $MULS
silu-after-a-weight Relu Mul Sigmoid Mul
Mish Softplus Tanh Mul
EOF
}

test_attention() {
    spelled attention <<EOF
Llama Matmul:Transpose $BMM $MULS Add:Slice Add Cast $SOFTMAX Cast $BMM
GPT-2 $BMM InplaceFillScalar:Fill $DIV InplaceFillScalar:Fill SWhere:SelectV2 Add $SOFTMAX $DROP $BMM
T5 $BMM InplaceAdd:Add Cast $SOFTMAX Cast $DROP $BMM
GLM Baddbmm:BatchMatMulV2 Cast $MULS $ONES InplaceTril:Tril BitwiseNot:LogicalNot InplaceMaskedFillScalar:MaskedFill $SOFTMAX $BMM
Swin $BMM Index Add Add $SOFTMAX $BMM
repeated-values $BMM $MULS $SOFTMAX RepeatInterleave $BMM
less-the-maximum $BMM Amax:ReduceMax Sub $SOFTMAX $BMM
unscaled $BMM $SOFTMAX $BMM
one-head $MM $DIVS $SOFTMAX $MM
own-softmax $BMM $MULS MaxDim:ArgMaxWithValue Sub Exp $SUM $DIV $BMM
EOF
    no_formula <<EOF
classifier Add $SOFTMAX
router $MM $SOFTMAX Topk:TopKV2 $MM
soft-cap $BMM $MULS $DIVS Tanh $MULS Add $SOFTMAX $BMM
fused $MULS FlashAttentionScore $MM
EOF
}

test_cross_entropy() {
    spelled cross-entropy <<EOF
PyTorch Cast LogSoftmax:LogSoftmaxV2 $ONES NLLLoss:MemSet NLLLoss
gather LogSoftmax:LogSoftmaxV2 Gather:GatherElements Neg $MEAN
soft-labels LogSoftmax:LogSoftmaxV2 Mul $SUM Neg $MEAN
two-steps $SOFTMAX Log NLLLoss
log-sum-exp LogSumExp:ReduceMax LogSumExp:ReduceLogSumExp Gather:GatherElements Sub $MEAN
Megatron MaxDim:ArgMaxWithValue Sub LtScalar:Less GeScalar:GreaterEqual BitwiseOrTensor:LogicalOr Subs:Sub Arange:Range Index BitwiseNot:LogicalNot Mul Exp $SUM Log Sub $DIV
EOF
    no_formula <<EOF
entropy $SOFTMAX Log Mul $SUM Neg
beam-search LogSoftmax:LogSoftmaxV2 Add Topk:TopKV2
log-sum-exp MaxDim:ArgMaxWithValue Sub Exp $SUM Log Add
fused CrossEntropyLoss $MEAN
EOF
}

test_optimizers() {
    by_scalar=InplaceMuls:Mul add=InplaceAdd:Add
    lerp=ForeachLerpScalar sqrt=ForeachSqrt addcdiv=ForeachAddcdivScalarList
    spelled adam <<EOF
AdamW $by_scalar InplaceLerps:Lerp $by_scalar InplaceAddcmul:Addcmul Sqrt $DIVS InplaceAdds:Add InplaceAddcdiv:Addcdiv
older $by_scalar InplaceAdd:Axpy $by_scalar InplaceAddcmul:Addcmul Sqrt InplaceAdds:Add InplaceAddcdiv:Addcdiv
textbook $MULS $MULS Add $MULS $POW $MULS Add $DIVS $DIVS Sqrt $ADDS $DIV $MULS Sub
foreach-in-turn InplaceLerps:Lerp InplaceLerps:Lerp $by_scalar $by_scalar InplaceAddcmul:Addcmul InplaceAddcmul:Addcmul Sqrt Sqrt $DIVS $DIVS $ADDS $ADDS InplaceAddcdiv:Addcdiv InplaceAddcdiv:Addcdiv
foreach $lerp $lerp ForeachMulScalarV2:ForeachMulScalar ForeachAddcmulScalar $sqrt $sqrt ForeachDivScalarList ForeachAddScalar $addcdiv $addcdiv
EOF
    spelled rmsprop <<EOF
PyTorch $by_scalar InplaceAddcmul:Addcmul Sqrt InplaceAdds:Add InplaceAddcdiv:Addcdiv
EOF
    spelled sgd <<EOF
momentum $by_scalar $add InplaceAdd:Axpy
decay Add:Axpy $by_scalar $add InplaceAdd:Axpy
EOF
    loop_gives '' 4 "$by_scalar $add $add"
    no_formula <<EOF
moving-average $by_scalar $add $by_scalar $add
Adagrad InplaceAddcmul:Addcmul Sqrt InplaceAdds:Add InplaceAddcdiv:Addcdiv
residual $MULS Add Add
foreach ForeachAddList ForeachMulScalar ForeachAddList ForeachAddList
fused Subs:Sub ApplyAdamWV2
EOF
}

test_what_is_built_again() {
    spelled mask <<EOF
causal $ONES Triu
inverted $ONES Tril BitwiseNot:LogicalNot
positions InplaceFillScalar:Fill Arange:Range $ADDS LtTensor:Less InplaceMaskedFillScalar:MaskedFill
EOF
    spelled sine-table <<EOF
Megatron Cos $MULS Cast Sin $MULS
EOF
    no_formula <<EOF
triangle-of-data Exp Tril
time-step Mul Cos Sin $CAT
EOF
    loop_gives 'mask 4 80' 4 "$ONES Triu"
    loop_gives '' 3 "$ONES Triu"
    loop_gives 'sine-table 8 160' 8 'Cos Sin'
    loop_gives '' 7 'Cos Sin'
}

test_a_whole_layer_gives_each_kernel_to_one_formula() {
    norm="Cast $POW $MEAN $ADDS Rsqrt Mul Cast Mul" rotary="Mul Neg $CAT Mul Add"
    loop_gives 'rms-norm 900 72000, rotary-embedding 600 30000, attention 300 15000, swiglu 300 6000' 300 \
        "$norm $MM $MM $norm $rotary $rotary $BMM $MULS Add $SOFTMAX $BMM $MM Add $norm $MM $SILU $MM Mul $MM Add"
}

test_the_recorded_type_is_read_where_the_name_says_nothing() {
    program s <<'EOF'
in_turn(range(3) | ("MatMulV2", "Square", "ReduceMeanD", "Add", "Rsqrt", "Mul") | kernel("=node") + {op_type: .})
EOF
    finds 'rms-norm 3 150' s
}

test_a_formula_lies_in_one_stream() {
    program s <<'EOF'
loop(10; "Silu Relu Mul") | if .name | test("Relu") then .stream = 2 else . end
EOF
    finds 'swiglu 10 200' s
    program s <<'EOF'
loop(10; "Silu Mul") | if .name | test("Silu") then .stream = 2 else . end
EOF
    finds '' s
}

test_a_formula_below_one_percent_is_left_out() {
    loop_gives 'swiglu 10 22' 10 "$SILU/1.1 Mul/1.1"
    loop_gives '' 10 "$SILU/1 Mul/1"
}

run_cases "$@"
