package dev.weir.samples.bootfilter;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Knows nothing of its limit, which is in the rules file. */
@RestController
final class ForecastController {
  @GetMapping("/forecast")
  String forecast() {
    return "Rain, then more rain\n";
  }
}
