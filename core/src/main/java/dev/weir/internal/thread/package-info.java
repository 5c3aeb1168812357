/** Weir's own threads, which hold up neither an exit nor an undeployment. */
@NullMarked
package dev.weir.internal.thread;

import org.jspecify.annotations.NullMarked;
