/** An application to redeploy, and the means to see what that leaves behind. */
@NullMarked
package dev.weir.samples.redeploy;

import org.jspecify.annotations.NullMarked;
