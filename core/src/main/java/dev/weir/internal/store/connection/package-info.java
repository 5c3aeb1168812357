/** Finds Redis, and makes or borrows the client that reaches it. */
@NullMarked
package dev.weir.internal.store.connection;

import org.jspecify.annotations.NullMarked;
