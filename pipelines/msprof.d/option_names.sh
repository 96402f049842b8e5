# shellcheck shell=sh
# The names of msprof's options, and how they may be written. This runs before a collection is handed over, so
# the names of its variables start with msprof_.

# Each name has a space on both sides.
msprof_shared_options=" --analyze --clear --export --help --iteration-id --model-id --output --parse \
--python-path --query --reports --rule --summary-format --type "
msprof_own_options=" --force --iteration-count --jobs --only --strict --version "
msprof_collection_options=" --ai-core --ai-vector-core --aic-freq --aic-metrics --aic-mode --aicore-shape --aicpu \
--aiv-freq --aiv-metrics --aiv-mode --application --ascendcl --delay --duration --dvpp-freq --dvpp-profiling \
--dynamic --environment --ge-api --hccl --host-sys --host-sys-pid --host-sys-usage --host-sys-usage-freq \
--instr-profiling --instr-profiling-freq --l2 --llc-profiling --model-execution --msproftx \
--mstx-domain-exclude --mstx-domain-include --npu-events --optype --pid --runtime-api --storage-limit \
--sys-cpu-freq --sys-cpu-profiling --sys-devices --sys-hardware-mem --sys-hardware-mem-freq \
--sys-interconnection-freq --sys-interconnection-profiling --sys-io-profiling --sys-io-sampling-freq --sys-lp \
--sys-lp-freq --sys-mem-serviceflow --sys-period --sys-pid-profiling --sys-pid-sampling-freq --sys-profiling \
--sys-sampling-freq --task-block --task-memory --task-time --task-trace --task-tsfw "

# expand_option ARGUMENT: sets msprof_option to the whole name of the option. If that is unknown it is set as
# written, and the status is 1; if several names begin so, the status is 2. The vendor's names are tried before
# ours, so that its abbreviations keep their meaning.
expand_option() {
    msprof_option=${1%%=*}
    case $msprof_option in
    -h) msprof_option=--help ;;
    *' '*) return 1 ;;
    --?*) ;;
    *) return 1 ;;
    esac
    case $msprof_shared_options$msprof_own_options$msprof_collection_options in *" $msprof_option "*) return ;; esac
    for msprof_names in "$msprof_shared_options$msprof_collection_options" "$msprof_own_options"; do
        case $msprof_names in
        *" $msprof_option"*" $msprof_option"*) return 2 ;;
        *" $msprof_option"*)
            msprof_names=${msprof_names#*" $msprof_option"}
            msprof_option=$msprof_option${msprof_names%% *}
            return 0
            ;;
        esac
    done
    return 1
}

# value_follows ARGUMENT [NEXT]: whether msprof_option is written as two arguments.
value_follows() {
    case $1 in *=*) return 1 ;; esac
    case $msprof_option in
    --help | --version) return 1 ;;
    --force | --strict) [ "${2:-}" = on ] || [ "${2:-}" = off ] ;;
    --*) ;;
    *) return 1 ;;
    esac
}
