/** Reads log files as one stream of requests, in order of time. */
@NullMarked
package dev.weir.internal.cli.logs;

import org.jspecify.annotations.NullMarked;
