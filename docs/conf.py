"""Sphinx settings. The build runs the tutorial, and fails on any warning."""

project = "pandas-mastery"
author = "The pandas-mastery maintainers"
extensions = ["myst_nb", "numpydoc", "sphinx.ext.autodoc", "sphinx.ext.mathjax"]
exclude_patterns = ["_build", "jupyter_execute", "examples"]

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "force"
nb_execution_raise_on_error = True
nb_execution_timeout = 180
autodoc_typehints = "none"
numpydoc_show_class_members = False

html_theme = "pydata_sphinx_theme"
html_title = project
html_show_copyright = False
html_sidebars = {"**": []}
html_theme_options = {"header_links_before_dropdown": 0, "header_dropdown_text": "Pages"}
