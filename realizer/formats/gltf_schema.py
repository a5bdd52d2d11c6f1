"""The parts of glTF 2.0's JSON that we read. Everything else is ignored."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import AliasPath, BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from realizer.base.errors import RealizerError

MOST_ELEMENTS = 5_000_000
MOST_NODES = 20_000

Index = Annotated[int, Field(ge=0, lt=2**32)]
Count = Annotated[int, Field(ge=1, le=MOST_ELEMENTS)]
Number = Annotated[float, Field(allow_inf_nan=False, ge=-1e15, le=1e15)]
Pair = tuple[Number, Number]
Triple = tuple[Number, Number, Number]
Quadruple = tuple[Number, Number, Number, Number]


class Part(BaseModel):
    """An object in the JSON, whose keys are in camelCase."""

    model_config = ConfigDict(alias_generator=to_camel, frozen=True, defer_build=True)


def nested(*keys: str, default: object = None) -> Any:
    """A field that lies further down in the JSON, under these keys."""
    return Field(default, validation_alias=AliasPath(*keys))


class Stored(Part):
    """A buffer or an image."""

    uri: str | None = None
    buffer_view: Index | None = None


class BufferView(Part):
    buffer: Index
    byte_offset: Index = 0
    byte_length: Index
    byte_stride: Index = 0


class SparsePart(Part):
    buffer_view: Index
    byte_offset: Index = 0
    component_type: Literal[5121, 5123, 5125] = 5125


class Sparse(Part):
    count: Count
    indices: SparsePart
    values: SparsePart


class Accessor(Part):
    buffer_view: Index | None = None
    byte_offset: Index = 0
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    normalized: bool = False
    count: Count
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    sparse: Sparse | None = None


class Primitive(Part):
    attributes: dict[str, Index]
    indices: Index | None = None
    material: Index | None = None
    mode: int = 4
    targets: tuple[dict[str, Index], ...] = ()
    extras: Any = None


class Mesh(Part):
    name: str = ""
    primitives: Annotated[tuple[Primitive, ...], Field(min_length=1)]
    weights: tuple[Number, ...] = ()
    extras: Any = None


class Node(Part):
    name: str = ""
    children: tuple[Index, ...] = ()
    mesh: Index | None = None
    skin: Index | None = None
    matrix: Annotated[tuple[Number, ...], Field(min_length=16, max_length=16)] | None = None
    translation: Triple = (0.0, 0.0, 0.0)
    rotation: Quadruple = (0.0, 0.0, 0.0, 1.0)
    scale: Triple = (1.0, 1.0, 1.0)
    weights: tuple[Number, ...] = ()


class Skin(Part):
    joints: Annotated[tuple[Index, ...], Field(min_length=1)]
    inverse_bind_matrices: Index | None = None


class TextureTransform(Part):
    offset: Pair = (0.0, 0.0)
    rotation: Number = 0.0
    scale: Pair = (1.0, 1.0)


class TextureUse(Part):
    index: Index
    tex_coord: Index = 0
    transform: TextureTransform | None = nested("extensions", "KHR_texture_transform")


class Surface(Part):
    base_color_factor: Quadruple = (1.0, 1.0, 1.0, 1.0)
    base_color_texture: TextureUse | None = None
    roughness_factor: Number = 1.0


class Material(Part):
    pbr_metallic_roughness: Surface | None = None
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: Number = 0.5
    double_sided: bool = False


class Texture(Part):
    source: Index | None = None
    webp_source: Index | None = nested("extensions", "EXT_texture_webp", "source")
    sampler: Index | None = None


class Sampler(Part):
    wrap_s: int = 10497
    wrap_t: int = 10497


class Scene(Part):
    nodes: tuple[Index, ...] = ()


class About(Part):
    version: Annotated[str, Field(pattern=r"^2\.[0-9]+$")]
    generator: Any = None


class Document(Part):
    asset: About
    accessors: tuple[Accessor, ...] = ()
    animations: tuple[Any, ...] = ()
    """Read only by those who want them: an avatar may do with damaged ones."""
    buffers: tuple[Stored, ...] = ()
    buffer_views: tuple[BufferView, ...] = ()
    images: tuple[Stored, ...] = ()
    materials: tuple[Material, ...] = ()
    meshes: tuple[Mesh, ...] = ()
    nodes: Annotated[tuple[Node, ...], Field(max_length=MOST_NODES)] = ()
    samplers: tuple[Sampler, ...] = ()
    scene: Index = 0
    scenes: tuple[Scene, ...] = ()
    skins: tuple[Skin, ...] = ()
    textures: tuple[Texture, ...] = ()
    extensions: dict[str, Any] = {}
    extensions_used: tuple[str, ...] = ()
    extensions_required: tuple[str, ...] = ()


AnyPart = TypeVar("AnyPart", bound=Part)


def parse(kind: type[AnyPart], source: object, what: str) -> AnyPart:
    """Read JSON, as bytes or already parsed, or say where `what` is wrong."""
    try:
        return kind.model_validate_json(source) if isinstance(source, bytes) else kind.model_validate(source)
    except ValidationError as error:
        first = error.errors()[0]
        place = " at " + ".".join(map(str, first["loc"]))[:200] if first["loc"] else ""
        raise RealizerError(f"{what} is damaged{place}: {first['msg']}") from None
