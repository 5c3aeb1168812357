/** A service with plans, a login, SMS and exports, whose limits are all in weir.yaml. */
@NullMarked
package dev.weir.samples.saas;

import org.jspecify.annotations.NullMarked;
