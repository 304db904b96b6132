"""The design-space study: cycles and area of each design, beside the published cores."""
