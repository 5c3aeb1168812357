/** The admin port, with its page and metrics, and the look-up of keys for an operator. */
@NullMarked
package dev.weir.internal.runtime.admin;

import org.jspecify.annotations.NullMarked;
