/** Turns a line of an access log into a request, whichever server wrote it. */
@NullMarked
package dev.weir.internal.cli.formats;

import org.jspecify.annotations.NullMarked;
