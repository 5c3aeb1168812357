package dev.weir.internal.spring.actuator;

import dev.weir.WeirStatus;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What the health component says. Its status is always UP: the application serves requests without
 * Redis, and all its servers would be taken out of service at once.
 */
final class HealthDetails {
  private HealthDetails() {}

  static Map<String, Object> of(WeirStatus status) {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("store", status.store());
    details.put("outage", status.inOutage());
    details.put("limits", status.limits());
    status.rejectedRules().ifPresent(why -> details.put("rejectedRules", why));
    if (!status.unappliedLimits().isEmpty()) {
      details.put("unappliedLimits", status.unappliedLimits());
    }
    return details;
  }
}
