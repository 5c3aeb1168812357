/** What is asked of a store, and what it answers. */
@NullMarked
package dev.weir.internal.store;

import org.jspecify.annotations.NullMarked;
