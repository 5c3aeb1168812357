/** Takes part in the application's own tests. Only Spring's test framework loads it. */
@NullMarked
package dev.weir.internal.spring.test;

import org.jspecify.annotations.NullMarked;
