//! The render pipelines.

use std::collections::BTreeMap;

use pitlane_assets::Corner;
use wgpu::{
    BindGroupLayout, CompareFunction, RenderPipeline, TextureFormat, VertexBufferLayout, VertexStepMode,
    vertex_attr_array,
};

use super::device::Gpu;
use super::post::HDR;
use super::textures::{SAMPLER, picture_binding};
use crate::instance::{Instance, Sprite};
use crate::mesh::Vertex;

pub(crate) const DEPTH: TextureFormat = TextureFormat::Depth32Float;

type Buffer = Option<VertexBufferLayout<'static>>;

const fn buffer<T>(step_mode: VertexStepMode, attributes: &'static [wgpu::VertexAttribute]) -> Buffer {
    Some(VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
}

const VERTICES: Buffer = buffer::<Vertex>(
    VertexStepMode::Vertex,
    &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32x4],
);
const CORNERS: Buffer = buffer::<Corner>(
    VertexStepMode::Vertex,
    &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Unorm8x4, 4 => Uint16x4, 5 => Unorm16x4, 6 => Uint32x3],
);
const INSTANCES: Buffer = buffer::<Instance>(
    VertexStepMode::Instance,
    &vertex_attr_array![8 => Float32x4, 9 => Float32x4, 10 => Float32x4, 11 => Float32x4, 12 => Float32x4],
);
const SPRITES: Buffer = buffer::<Sprite>(VertexStepMode::Instance, &vertex_attr_array![0 => Float32x4, 1 => Float32x4]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pass {
    Shadow,
    #[default]
    Solid,
    Clear,
}

/// What a part of a model needs of its pipeline.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Needs {
    pub(crate) pass: Pass,
    pub(crate) is_posed: bool,
    pub(crate) has_maps: bool,
    pub(crate) is_masked: bool,
    pub(crate) is_one_sided: bool,
}

pub(crate) struct Layouts {
    pub(crate) frame: BindGroupLayout,
    pub(crate) shadow: BindGroupLayout,
    pub(crate) tile: BindGroupLayout,
    pub(crate) material: BindGroupLayout,
    format: TextureFormat,
    samples: u32,
}

pub(crate) struct Pipelines {
    pub(crate) layouts: Layouts,
    pub(crate) shadow: RenderPipeline,
    pub(crate) road: RenderPipeline,
    pub(crate) coat: RenderPipeline,
    /// These two are for the course, and the next two for what has instances.
    pub(crate) fixed: RenderPipeline,
    pub(crate) fixed_tiled: RenderPipeline,
    pub(crate) solid: RenderPipeline,
    pub(crate) tiled: RenderPipeline,
    pub(crate) backdrop: RenderPipeline,
    pub(crate) panorama: RenderPipeline,
    pub(crate) glass: RenderPipeline,
    pub(crate) sprite: RenderPipeline,
    pub(crate) weather: RenderPipeline,
    /// Made when a model first needs them.
    pub(crate) models: BTreeMap<Needs, RenderPipeline>,
    model_shader: Option<wgpu::ShaderModule>,
}

#[derive(Clone, Copy)]
struct Recipe<'a> {
    module: &'a wgpu::ShaderModule,
    entries: (&'a str, Option<&'a str>),
    buffers: &'a [Buffer],
    /// The third group.
    pictures: Option<&'a BindGroupLayout>,
    needs: Needs,
    switches: &'a [(&'a str, bool)],
}

fn shader(gpu: &Gpu, own: &str) -> wgpu::ShaderModule {
    gpu.shader(&[include_str!("../shaders/common.wgsl"), own].concat())
}

impl Pipelines {
    pub(crate) fn new(gpu: &Gpu, format: TextureFormat, samples: u32) -> Self {
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let depths = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let (table, picture) = ([uniform, picture_binding(false)], [picture_binding(true), SAMPLER]);
        let layouts = Layouts {
            frame: gpu.layout(&table),
            shadow: gpu.layout(&[depths, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison)]),
            tile: gpu.layout(&picture),
            material: gpu.layout(&[table, picture, picture, picture, picture, picture].concat()),
            format,
            samples,
        };
        let module = &shader(gpu, concat!(include_str!("../shaders/scene.wgsl"), include_str!("../shaders/road.wgsl")));
        let make = |vertex, fragment: Option<&'static str>, buffers, pass| {
            let pictures = matches!(fragment, Some("road" | "coat" | "tiled" | "panorama")).then_some(&layouts.tile);
            let needs = Needs { pass, ..Needs::default() };
            layouts
                .pipeline(gpu, Recipe { module, entries: (vertex, fragment), buffers, pictures, needs, switches: &[] })
        };
        let copies = &[VERTICES, INSTANCES][..];
        Self {
            shadow: make("shadow_vertex", None, copies, Pass::Shadow),
            road: make("road_vertex", Some("road"), &[VERTICES], Pass::Solid),
            coat: make("coat_vertex", Some("coat"), copies, Pass::Clear),
            fixed: make("fixed_vertex", Some("solid"), &[VERTICES], Pass::Solid),
            fixed_tiled: make("fixed_vertex", Some("tiled"), &[VERTICES], Pass::Solid),
            solid: make("bouncing_vertex", Some("solid"), copies, Pass::Solid),
            tiled: make("plain_vertex", Some("tiled"), copies, Pass::Solid),
            backdrop: make("backdrop_vertex", Some("backdrop"), &[], Pass::Solid),
            panorama: make("backdrop_vertex", Some("panorama"), &[], Pass::Solid),
            glass: make("plain_vertex", Some("glass"), copies, Pass::Clear),
            sprite: make("sprite_vertex", Some("sprite"), &[SPRITES], Pass::Clear),
            weather: make("weather_vertex", Some("sprite"), &[], Pass::Clear),
            layouts,
            models: BTreeMap::new(),
            model_shader: None,
        }
    }

    pub(crate) fn prepare(&mut self, gpu: &Gpu, needs: Needs) {
        self.models.entry(needs).or_insert_with(|| {
            let recipe = Recipe {
                module: self.model_shader.get_or_insert_with(|| shader(gpu, include_str!("../shaders/model.wgsl"))),
                entries: match needs.pass {
                    Pass::Shadow => ("shadow_vertex", needs.is_masked.then_some("cut_out")),
                    _ => ("model_vertex", Some("model")),
                },
                buffers: &[CORNERS, INSTANCES],
                pictures: Some(&self.layouts.material),
                needs,
                switches: &[
                    ("POSED", needs.is_posed),
                    ("MAPS", needs.has_maps),
                    ("MASKED", needs.is_masked),
                    ("BLENDED", needs.pass == Pass::Clear),
                ],
            };
            self.layouts.pipeline(gpu, recipe)
        });
    }
}

impl Layouts {
    fn pipeline(&self, gpu: &Gpu, recipe: Recipe) -> RenderPipeline {
        let Recipe { module, entries: (vertex, fragment), buffers, needs: Needs { pass, is_one_sided, .. }, .. } =
            recipe;
        let is_seen = pass != Pass::Shadow;
        let switches = [("HDR", self.format == HDR)].into_iter().chain(recipe.switches.iter().copied());
        let constants = &switches.map(|(name, is_on)| (name, f64::from(is_on))).collect::<Vec<_>>();
        let options = || wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let bind_group_layouts = &[Some(&self.frame), is_seen.then_some(&self.shadow), recipe.pictures];
        let layout = gpu
            .device
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
        let blend = (pass == Pass::Clear).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let targets = [Some(wgpu::ColorTargetState { format: self.format, blend, write_mask: wgpu::ColorWrites::ALL })];
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: fragment,
            layout: Some(&layout),
            vertex: wgpu::VertexState { module, entry_point: Some(vertex), compilation_options: options(), buffers },
            fragment: fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: options(),
                targets: &targets[..usize::from(is_seen)],
            }),
            primitive: wgpu::PrimitiveState {
                topology: match fragment {
                    Some("sprite") => wgpu::PrimitiveTopology::TriangleStrip,
                    _ => wgpu::PrimitiveTopology::TriangleList,
                },
                cull_mode: is_one_sided.then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(pass != Pass::Clear),
                // The shadows' depth runs the usual way, and the view's backwards.
                depth_compare: Some(if is_seen { CompareFunction::GreaterEqual } else { CompareFunction::Less }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: if is_seen { self.samples } else { 1 }, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
