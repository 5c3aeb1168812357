/** Finds the client's address. Nothing here asks DNS. */
@NullMarked
package dev.weir.internal.address;

import org.jspecify.annotations.NullMarked;
