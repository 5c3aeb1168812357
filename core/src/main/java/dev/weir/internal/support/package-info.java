/** Text, logging and threads, which every other package uses. */
@NullMarked
package dev.weir.internal.support;

import org.jspecify.annotations.NullMarked;
