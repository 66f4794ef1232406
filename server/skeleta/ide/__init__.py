"""Editor features, one module each.

Every function takes a `Document` or a `SourceFile` and returns plain, picklable values. This
package depends neither on the Language Server Protocol nor on the syntax of any notation.
"""
