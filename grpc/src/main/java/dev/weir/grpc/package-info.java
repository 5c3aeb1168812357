/** Limits the calls of a gRPC server. */
@NullMarked
package dev.weir.grpc;

import org.jspecify.annotations.NullMarked;
