/** The filter as a Spring bean, with no agent. */
@NullMarked
package dev.weir.samples.bootfilter;

import org.jspecify.annotations.NullMarked;
