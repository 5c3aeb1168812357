package dev.weir.samples.boot;

import static dev.weir.annotation.RateLimit.Algorithm.FIXED_WINDOW;

import dev.weir.annotation.RateLimit;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Listing is free; searching and exporting are limited. */
@RestController
final class CatalogController {
  private static final List<String> PRODUCTS = List.of("anchor", "buoy", "canoe", "paddle");

  @GetMapping("/products")
  List<String> products() {
    return PRODUCTS;
  }

  /** Each client address has a budget of its own. */
  @GetMapping("/search")
  @RateLimit(value = "5/min")
  List<String> search(@RequestParam String text) {
    return PRODUCTS.stream().filter(product -> product.contains(text)).toList();
  }

  /** Each API key has a budget of its own, and an export takes four of its ten permits. */
  @GetMapping("/export")
  @RateLimit(
      name = "export",
      value = "10/h",
      cost = 4,
      key = "header:X-Api-Key",
      algorithm = FIXED_WINDOW)
  String export() {
    return String.join("\n", PRODUCTS);
  }
}
