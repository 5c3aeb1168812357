/** The Spring Boot starter. An application needs none of its types. */
@NullMarked
package dev.weir.spring;

import org.jspecify.annotations.NullMarked;
