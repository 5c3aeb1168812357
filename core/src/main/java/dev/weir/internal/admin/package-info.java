/** The admin port: its page, its metrics and its guards. */
@NullMarked
package dev.weir.internal.admin;

import org.jspecify.annotations.NullMarked;
