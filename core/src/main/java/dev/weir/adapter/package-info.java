/**
 * What it takes to put Weir in front of a server or framework that it does not know.
 *
 * <p>An adapter describes each request as a {@link dev.weir.adapter.Call}, asks a {@link
 * dev.weir.adapter.Guard} for a {@link dev.weir.adapter.Permit}, and writes what that says to the
 * response. Weir does no I/O on the request itself. Adapters implement only {@code Call}; the other
 * interfaces are Weir's to implement, and may gain methods.
 */
@NullMarked
package dev.weir.adapter;

import org.jspecify.annotations.NullMarked;
