"""Prints the routes' OpenAPI schema, from which the page's types are generated."""

import json

from studio.web.app import application

if __name__ == "__main__":
    print(json.dumps(application().openapi()))
