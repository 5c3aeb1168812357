package dev.weir.internal.spring.servlet;

import dev.weir.adapter.Permit;
import dev.weir.adapter.Refusal;
import io.micrometer.common.KeyValue;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationFilter;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.observation.ServerRequestObservationContext;
import org.springframework.web.filter.ServerHttpObservationFilter;

/** Names the limit that refused in observations, and so in spans. It adds no tag to any meter. */
final class RefusalObservations implements ObservationFilter {
  /** Tags the observation of a request as it ends, whichever was current at the refusal. */
  @Override
  public Observation.Context map(Observation.Context context) {
    if (context instanceof ServerRequestObservationContext served
        && served.getCarrier() != null
        && served.getCarrier().getAttribute(ServedServletRequest.REFUSED)
            instanceof Permit permit) {
      tag(context, permit.refusal());
    }
    return context;
  }

  /** Tags the observation of a request that a method's refusal has ended, from whatever thread. */
  static void tagRequest(HttpServletRequest request, Refusal refusal) {
    ServerHttpObservationFilter.findObservationContext(request)
        .ifPresent(context -> tag(context, refusal));
  }

  private static void tag(Observation.Context context, @Nullable Refusal refusal) {
    if (refusal != null) {
      context.addHighCardinalityKeyValue(KeyValue.of("weir.limit", refusal.limit()));
    }
  }
}
