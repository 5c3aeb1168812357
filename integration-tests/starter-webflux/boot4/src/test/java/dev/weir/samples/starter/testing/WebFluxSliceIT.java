package dev.weir.samples.starter.testing;

import org.springframework.boot.webflux.test.autoconfigure.WebFluxTest;

@WebFluxTest
class WebFluxSliceIT extends WebFluxSlice {}
