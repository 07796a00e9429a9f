"""`design-jury bench`: error rates on labelled designs, beside simpler ways to review them."""
