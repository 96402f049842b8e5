/* Include this for <zstd.h>. The calls that we use became stable in zstd 1.4.0; this lets 1.3 serve too. */
#ifndef COMMON_STREAM_ZSTD_NAMES_H
#define COMMON_STREAM_ZSTD_NAMES_H

#include <zstd.h>

#if ZSTD_VERSION_NUMBER < 10400
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h> /* NOLINT(readability-duplicate-include): this time it declares the experimental calls */
#endif

#if ZSTD_VERSION_NUMBER < 10308
#define ZSTD_compressStream2 ZSTD_compress_generic
#define ZSTD_c_compressionLevel ZSTD_p_compressionLevel
#define ZSTD_c_checksumFlag ZSTD_p_checksumFlag
#define ZSTD_MAGIC_SKIPPABLE_MASK 0xFFFFFFF0
#define ZSTD_DCtx_setParameter(context, window_log_max, log)                                                 \
    ZSTD_DCtx_setMaxWindowSize(context, (size_t)1 << (log))
#endif

#endif
