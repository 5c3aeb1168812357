/** Settings as a tree in which every value knows where it was written. */
@NullMarked
package dev.weir.internal.config.yaml;

import org.jspecify.annotations.NullMarked;
