/** Limits the requests of a servlet application. */
@NullMarked
package dev.weir.internal.spring.servlet;

import org.jspecify.annotations.NullMarked;
