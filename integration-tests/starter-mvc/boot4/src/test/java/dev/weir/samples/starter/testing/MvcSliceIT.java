package dev.weir.samples.starter.testing;

import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;

@WebMvcTest(properties = Shop.YAML)
class MvcSliceIT extends MvcSlice {}
