/** What the starter adds to an embedded Tomcat, under Spring MVC and WebFlux alike. */
@NullMarked
package dev.weir.internal.spring.tomcat;

import org.jspecify.annotations.NullMarked;
