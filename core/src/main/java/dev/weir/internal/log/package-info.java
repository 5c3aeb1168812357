/** What Weir tells the operator. */
@NullMarked
package dev.weir.internal.log;

import org.jspecify.annotations.NullMarked;
