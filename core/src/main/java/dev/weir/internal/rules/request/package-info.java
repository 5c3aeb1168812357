/** What is read from an HTTP request: its path, its parameters and the address of its client. */
@NullMarked
package dev.weir.internal.rules.request;

import org.jspecify.annotations.NullMarked;
