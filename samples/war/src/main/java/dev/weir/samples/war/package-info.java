/** Servlets that know nothing of Weir. Their limits are in WEB-INF/weir.yaml. */
@NullMarked
package dev.weir.samples.war;

import org.jspecify.annotations.NullMarked;
