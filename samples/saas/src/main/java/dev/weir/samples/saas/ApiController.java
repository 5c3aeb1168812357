package dev.weir.samples.saas;

import jakarta.servlet.http.HttpServletRequest;
import java.security.Principal;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The API. All that it does for its limits is to say how many rows an export had. */
@RestController
final class ApiController {
  private static final int ORDERS_A_DAY = 100;
  private static final int DAYS_KEPT = 365;

  record Sms(String phone, String text) {}

  @GetMapping("/api/me")
  String me(Principal user) {
    return user.getName() + "\n";
  }

  /** Echoes the message, where a real service would hand it to a gateway. */
  @PostMapping(path = "/api/sms", produces = "text/plain")
  String sms(@RequestBody Sms sms) {
    return "To " + sms.phone() + ": " + sms.text() + "\n";
  }

  @GetMapping("/api/export")
  List<Integer> export(@RequestParam("days") int days, HttpServletRequest request) {
    List<Integer> orders =
        IntStream.rangeClosed(1, Math.min(days, DAYS_KEPT) * ORDERS_A_DAY).boxed().toList();
    request.setAttribute("rows", orders.size());
    return orders;
  }
}
